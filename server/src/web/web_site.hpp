// What the HTTP port answers, without the socket.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include "tickwire/page.hpp"
#include "web/server_status.hpp"
#include "web/web_guard.hpp"
#include "web/web_response.hpp"

namespace tickwire::detail {

bool http_is_built();
inline constexpr const char* http_is_missing =
    "this server was built without HTTP; build it with -DTICKWIRE_HTTP=ON";

struct WebRequest {
  std::string_view method;
  std::string_view target;
  std::string_view host;
  std::optional<std::string_view> origin;
  /// Whether it asks for a WebSocket.
  bool upgrade = false;
  /// It has a WebSocket's key. If it does not ask for one, a proxy has dropped that wish.
  bool has_socket_key = false;
};

/// What a browser needs in order to use WebTransport.
struct WebTransportOffer {
  std::uint16_t port;
  /// The one that the server's own pages come from.
  std::uint16_t http_port;
  std::function<std::string()> certificate_hash;
};

class WebSite {
 public:
  /// Throws if an option is wrong, or if this build has no HTTP. `status` must outlast it.
  WebSite(const ServerOptions& options, Page game_page, StatusSource& status);

  void offer(WebTransportOffer web_transport) { web_transport_ = std::move(web_transport); }

  WebResponse answer(const WebRequest& request) const;
  /// Whether it is for `/healthz` or `/metrics`, which are answered past the limits of connections.
  bool is_probe(const WebRequest& request) const;
  /// Whether a session may open. Only once WebTransport is offered.
  WebResponse answer_web_transport(std::string_view authority,
                                   std::optional<std::string_view> origin) const;
  /// For the Content-Security-Policy of every answer.
  std::string content_policy() const;

 private:
  WebResponse content(std::string_view path, std::string_view query) const;
  WebResponse health() const;
  WebResponse stats(std::string_view query) const;
  WebResponse rooms() const;
  WebResponse info() const;
  WebResponse web_transport() const;
  bool has_game_page() const { return !game_page_.empty() || !page_folder_.empty(); }

  WebGuard guard_;
  std::string prefix_;
  std::size_t most_rooms_;
  std::string default_room_;
  Page game_page_;
  std::filesystem::path page_folder_;
  StatusSource& status_;
  std::optional<WebTransportOffer> web_transport_;
};

}  // namespace tickwire::detail
