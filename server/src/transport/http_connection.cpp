// Reads one request, and either answers it and closes or turns into a WebSocket. This is the only
// source file of the server that compiles Beast.
#include "transport/http_connection.hpp"

#include <spdlog/logger.h>

#include <boost/asio/post.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
#include <sstream>

#include "transport/web_socket_connection.hpp"

namespace tickwire::detail {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;

constexpr std::size_t most_header_bytes = std::size_t{16} << 10U;
// With all that TLS adds, and a body that is discarded.
constexpr std::size_t most_request_bytes = std::size_t{4} << 20U;

std::string head_of(const WebResponse& response, const std::string& content_policy) {
  http::response_header<> head;
  head.result(response.status);
  head.set(http::field::server, "tickwire");
  head.set(http::field::connection, "close");
  head.set(http::field::content_type, response.type);
  head.set(http::field::content_length, std::to_string(response.body().size()));
  head.set(http::field::cache_control, "no-cache");
  head.set("X-Content-Type-Options", "nosniff");
  head.set("Content-Security-Policy", content_policy);
  for (const auto& [name, value] : response.headers) head.set(name, value);
  std::ostringstream text;
  text << head;
  return std::move(text).str();
}

class HttpConnection final : public Connection {
 public:
  HttpConnection(ConnectionOwner& owner, ConnectionLimiter::Permit permit, const HttpPort& port,
                 Peer peer, ClientStream stream)
      : Connection(owner, std::move(permit)),
        stream_(std::move(stream)),
        peer_(std::move(peer)),
        port_(port),
        limits_(port.admission.limits()) {
    parser_.header_limit(most_header_bytes);
    parser_.body_limit(0);
  }

  void start() override {
    allow(limits_.handshake_time);
    read();
  }

  void check_time(TimePoint now) override {
    socket_bytes_ += stream_.take_received();
    if (now >= deadline_ || socket_bytes_ > most_request_bytes) close();
  }

 private:
  void drop() override {
    report_tls_failure(port_.admission, peer_.name, stream_);
    stream_.close();
  }

  void allow(std::chrono::milliseconds time) {
    deadline_ = std::chrono::steady_clock::now() + time;
  }

  void read() {
    stream_.async_read_some(asio::buffer(input_) + received_,
                            [self = shared(this)](ErrorCode error, std::size_t count) {
                              if (error || self->closed()) return self->close();
                              if (self->answered_) return self->read();
                              self->parse(count);
                            });
  }

  void parse(std::size_t count) {
    received_ += count;
    ErrorCode error;
    parsed_ += parser_.put(asio::const_buffer(input_.data(), received_) + parsed_, error);
    if (error == http::error::need_more && received_ < input_.size()) return read();
    if (error == http::error::need_more || error == http::error::header_limit) {
      return respond(text_response(431, "the request's header is larger than 16 KiB"));
    }
    if (error == http::error::body_limit || (!error && !parser_.is_done())) {
      return respond(text_response(413, "a request to this server can have no body"));
    }
    if (error) {
      return respond(text_response(400,
                                   "this is the HTTP port of a Tickwire server, and the "
                                   "request is not valid HTTP: " +
                                       error.message()));
    }
    peer_.is_proxy ? take_from_proxy(parser_.get()) : route(parser_.get());
  }

  void take_from_proxy(const WebSocketConnection::Request& request) {
    std::string hops;
    for (auto [line, end] = request.equal_range("X-Forwarded-For"); line != end; ++line) {
      hops.append(line->value()).append(",");
    }
    if (hops.empty()) return route(request);
    const auto client = port_.reception.proxies().client_in(hops);
    if (!client) {
      const Refused refused{Refusal::protocol, "the proxy's X-Forwarded-For names no IP address"};
      port_.admission.note_refusal(*port_.admission.log(), peer_.name, refused);
      return respond(text_response(400, refused.what()));
    }
    Visitor visitor{peer_, permit()};
    if (!port_.reception.forward(visitor, *client, 0)) return close();
    peer_ = std::move(visitor.peer);
    replace_permit(std::move(visitor.permit));
    route(request);
  }

  void route(const WebSocketConnection::Request& request) {
    if (request.count(http::field::host) > 1 || request.count(http::field::origin) > 1) {
      return respond(text_response(400, "the request repeats its Host or its Origin"));
    }
    WebRequest asked{.method = request.method_string(),
                     .target = request.target(),
                     .host = request[http::field::host],
                     .upgrade = boost::beast::websocket::is_upgrade(request),
                     .has_socket_key = request.count(http::field::sec_websocket_key) > 0};
    if (request.count(http::field::origin) > 0) asked.origin = request[http::field::origin];
    // A WebSocket is told in the protocol, since a browser would not show it this answer.
    if (peer_.refusal && !asked.upgrade && !port_.site.is_probe(asked)) {
      port_.admission.note_refusal(*port_.admission.log(), peer_.name, *peer_.refusal);
      return respond(text_response(peer_.refusal->refusal == Refusal::clients ? 503 : 429,
                                   peer_.refusal->what()));
    }
    WebResponse response = port_.site.answer(asked);
    if (response.status == WebResponse::upgrade) return upgrade();
    if (response.status == 403) {
      port_.admission.note_refusal(*port_.admission.log(), peer_.name,
                                   {Refusal::origin, std::string(response.reason())});
    }
    if (response.load) return load(std::move(response));
    respond(std::move(response));
  }

  void upgrade() {
    if (parsed_ < received_) {
      return respond(text_response(400, "the client sent data before the WebSocket was open"));
    }
    const auto socket = std::make_shared<WebSocketConnection>(
        owner(), permit(), port_.admission, peer_, std::move(stream_), parser_.release());
    close();
    port_.on_upgrade(socket);
  }

  void load(WebResponse pending) {
    allow(limits_.idle_time);
    port_.disk([self = shared(this), executor = stream_.get_executor(),
                pending = std::move(pending)]() mutable {
      WebResponse loaded = pending.load();
      loaded.headers = std::move(pending.headers);
      // `self` moves, so that the connection is never destroyed on the disk's thread.
      asio::post(executor, [owner = std::move(self), response = std::move(loaded)]() mutable {
        if (!owner->closed()) owner->respond(std::move(response));
      });
    });
  }

  void respond(WebResponse response) {
    answered_ = true;
    response_ = std::move(response);
    head_ = head_of(response_, port_.site.content_policy());
    unsent_[0] = asio::buffer(head_);
    if (parser_.get().method() != http::verb::head) unsent_[1] = asio::buffer(response_.body());
    write();
  }

  void write() {
    allow(limits_.idle_time);
    stream_.async_write_some(unsent_, [self = shared(this)](ErrorCode error, std::size_t count) {
      if (error || self->closed()) return self->close();
      self->wrote(count);
    });
  }

  void wrote(std::size_t count) {
    unsent_[1] += count - std::min(count, unsent_[0].size());
    unsent_[0] += count;
    if (asio::buffer_size(unsent_) > 0) return write();
    // Closing a socket that still gets input resets it, and the peer would lose the answer.
    std::ignore = stream_.end_writing();
    allow(limits_.drain_time);
    received_ = 0;
    read();
  }

  ClientStream stream_;
  Peer peer_;
  const HttpPort& port_;
  const ServerLimits& limits_;
  std::size_t socket_bytes_ = 0;
  TimePoint deadline_;
  bool answered_ = false;

  std::array<char, most_header_bytes> input_{};
  std::size_t received_ = 0;
  std::size_t parsed_ = 0;
  http::request_parser<http::empty_body> parser_;

  WebResponse response_;
  std::string head_;
  std::array<asio::const_buffer, 2> unsent_;
};

}  // namespace

bool http_is_built() { return true; }

std::shared_ptr<Connection> make_http_connection(ConnectionOwner& owner,
                                                 ConnectionLimiter::Permit permit,
                                                 const HttpPort& port, Peer peer,
                                                 ClientStream stream) {
  return std::make_shared<HttpConnection>(owner, std::move(permit), port, std::move(peer),
                                          std::move(stream));
}

}  // namespace tickwire::detail
