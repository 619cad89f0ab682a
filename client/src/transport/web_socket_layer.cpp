// The only source file of the client that compiles Beast.
#include "transport/web_socket_layer.hpp"

#include <boost/beast/websocket/stream.hpp>
#include <utility>

#include "cli/printable.hpp"
#include "net/stream_teardown.hpp"

namespace tickwire::detail {
namespace {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using boost::system::error_code;

class BeastLayer final : public WebSocketLayer {
 public:
  explicit BeastLayer(TransportStream& stream) : stream_(stream) {
    stream_.binary(true);
    stream_.auto_fragment(false);
    // Messages are only pieces of a stream, and never held whole.
    stream_.read_message_max(0);
  }

  void open(const Address& address, std::function<void(std::string)> done) override {
    stream_.async_handshake(response_, address.authority(),
                            address.path.empty() ? "/" : address.path,
                            [this, url = address.url(), done = std::move(done)](error_code error) {
                              done(error ? "cannot open " + url + ": " + explain(error) : "");
                            });
  }

  void read_some(asio::mutable_buffer buffer, Handler done) override {
    stream_.async_read_some(buffer, [done = std::move(done)](error_code error, std::size_t size) {
      if (error == websocket::error::closed) error = asio::error::eof;
      done(error, size);
    });
  }

  void write(asio::const_buffer bytes, Handler done) override {
    stream_.async_write(bytes, std::move(done));
  }

  void end(std::function<void()> done) override {
    if (std::exchange(ended_, true)) return;
    stream_.async_close(websocket::close_code::normal,
                        [done = std::move(done)](error_code) { done(); });
  }

 private:
  std::string explain(error_code error) const {
    if (error != websocket::error::upgrade_declined) {
      return "no WebSocket answered (" + error.message() + "); for a TCP port, write " +
             (stream_.next_layer().encrypted() ? "tls://" : "tcp://");
    }
    constexpr std::size_t longest_reason = 400;
    const std::string_view body = response_.body();
    const bool plain = response_[boost::beast::http::field::content_type].starts_with("text/plain");
    const std::string_view reason =
        plain ? body.substr(0, body.find('\n')) : std::string_view{response_.reason()};
    return "HTTP " + std::to_string(response_.result_int()) + ": " +
           printable(reason.substr(0, longest_reason));
  }

  websocket::stream<TransportStream&, false> stream_;
  websocket::response_type response_;
  bool ended_ = false;
};

}  // namespace

bool web_sockets_are_built() { return true; }

std::unique_ptr<WebSocketLayer> make_web_socket_layer(TransportStream& stream) {
  return std::make_unique<BeastLayer>(stream);
}

}  // namespace tickwire::detail
