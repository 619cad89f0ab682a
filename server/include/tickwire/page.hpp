#pragma once

#include <span>
#include <string_view>

namespace tickwire {

struct PageFile {
  /// Within the page, such as `index.html` or `art/bow.png`.
  std::string_view path;
  std::string_view bytes;
};

/// The files of a web page, which must outlast the server. CMake's `tickwire_embed_page` makes one
/// from a folder.
using Page = std::span<const PageFile>;

}  // namespace tickwire
