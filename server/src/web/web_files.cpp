#include "web/web_files.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>

#include "net/percent.hpp"
#include "schema/wire/read_file.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

constexpr std::uintmax_t largest_page_file = std::uintmax_t{32} << 20U;

constexpr auto content_types = std::to_array<std::pair<std::string_view, std::string_view>>({
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".mjs", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".txt", "text/plain; charset=utf-8"},
    {".json", "application/json"},
    {".map", "application/json"},
    {".wasm", "application/wasm"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
    {".jpg", "image/jpeg"},
    {".jpeg", "image/jpeg"},
    {".gif", "image/gif"},
    {".webp", "image/webp"},
    {".ico", "image/x-icon"},
    {".woff2", "font/woff2"},
    {".ttf", "font/ttf"},
    {".mp3", "audio/mpeg"},
    {".ogg", "audio/ogg"},
    {".wav", "audio/wav"},
    {".mp4", "video/mp4"},
    {".webm", "video/webm"},
});

std::string_view content_type_of(const std::string& path) {
  for (const auto& [ending, type] : content_types) {
    if (boost::iends_with(path, ending)) return type;
  }
  return "application/octet-stream";
}

WebResponse no_such_file() { return text_response(404, "there is no such file"); }

}  // namespace

std::optional<std::string> file_path_of(std::string_view url_path) {
  std::optional<std::string> path = percent_decoded(url_path);
  if (!path) return std::nullopt;
  if (path->empty() || path->ends_with('/')) path->append("index.html");
  const std::string rooted = '/' + *path;
  if (rooted.find("/.") != std::string::npos || rooted.find("//") != std::string::npos ||
      std::ranges::any_of(rooted, [](unsigned char c) { return c < ' ' || c == '\\'; })) {
    return std::nullopt;
  }
  return path;
}

WebResponse embedded_file(Page page, const std::string& path) {
  const auto file = std::ranges::find(page, std::string_view{path}, &PageFile::path);
  if (file == page.end()) return no_such_file();
  return {.type = content_type_of(path), .embedded = file->bytes};
}

WebResponse folder_file(const std::filesystem::path& folder, const std::string& path) {
  std::error_code error;
  const std::filesystem::path file = std::filesystem::canonical(folder / path, error);
  const bool inside = !error && std::ranges::mismatch(folder, file).in1 == folder.end();
  if (!inside || !std::filesystem::is_regular_file(file, error)) return no_such_file();
  if (std::filesystem::file_size(file, error) > largest_page_file && !error) {
    return text_response(500, "the file is larger than 32 MiB, the most that this server sends");
  }
  try {
    return {.type = content_type_of(path), .bytes = read_file(file)};
  } catch (const Error&) {
    // Its message has the folder's path, which is not for visitors.
    return text_response(500, "the server cannot read that file");
  }
}

}  // namespace tickwire::detail
