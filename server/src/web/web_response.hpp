#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tickwire::detail {

struct WebResponse {
  /// The status that lets a WebSocket open.
  static constexpr unsigned upgrade = 101;

  std::string_view body() const { return embedded.empty() ? std::string_view{bytes} : embedded; }
  /// The line of a `text_response`.
  std::string_view reason() const { return body().substr(0, body().find('\n')); }

  unsigned status = 200;
  std::string_view type;
  std::string bytes;
  /// In place of `bytes`, for what outlasts the server.
  std::string_view embedded;
  std::vector<std::pair<std::string_view, std::string>> headers;
  /// If set, it makes the real answer, and must run where waiting for the disk does no harm.
  std::function<WebResponse()> load;
};

inline WebResponse text_response(unsigned status, std::string_view line) {
  return {.status = status, .type = "text/plain; charset=utf-8", .bytes = std::string(line) + '\n'};
}

}  // namespace tickwire::detail
