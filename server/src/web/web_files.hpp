// Finds the file that a URL's path names, in an embedded page or in a folder.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "tickwire/page.hpp"
#include "web/web_response.hpp"

namespace tickwire::detail {

/// The relative path that the rest of a URL's path names, where a folder means its index.html.
/// Nothing if it is malformed, or has a part that is empty or begins with a dot.
std::optional<std::string> file_path_of(std::string_view url_path);

WebResponse embedded_file(Page page, const std::string& path);

/// `folder` must be canonical. A link that leads out of it counts as missing. It does not throw.
WebResponse folder_file(const std::filesystem::path& folder, const std::string& path);

}  // namespace tickwire::detail
