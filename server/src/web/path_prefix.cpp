#include "web/path_prefix.hpp"

#include "game/settings.hpp"
#include "net/percent.hpp"
#include "schema/json/json_text.hpp"

namespace tickwire::detail {

std::string canonical_prefix(std::string_view text) {
  std::string prefix = (text.starts_with('/') ? "" : "/") + std::string(text);
  if (prefix.ends_with('/')) prefix.pop_back();
  // Without escapes, it is the same in a request and in a room's name.
  const bool is_plain = percent_encoded(prefix, "/.~") == prefix && !prefix.ends_with('/') &&
                        prefix.find("//") == std::string::npos &&
                        prefix.find("/.") == std::string::npos;
  if (is_plain) return prefix;
  throw OptionError(
      quote(text) +
      " is not a path's prefix; write one such as /game, of letters, digits and -_.~");
}

std::string_view without_prefix(std::string_view path, std::string_view prefix) {
  if (path == prefix) return "/";
  const bool is_under = path.starts_with(prefix) && path[prefix.size()] == '/';
  return is_under ? path.substr(prefix.size()) : path;
}

}  // namespace tickwire::detail
