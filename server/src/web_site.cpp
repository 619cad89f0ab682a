#include "web_site.hpp"

#include <spdlog/fmt/fmt.h>

#include <array>

#include "tickwire/error.hpp"
#include "tickwire_viewer_page.hpp"
#include "web_files.hpp"

namespace tickwire::detail {
namespace {

constexpr std::string_view game_page_root = "/play/";

std::string_view name_of_phase(ServerStatus::Phase phase) {
  constexpr std::array<std::string_view, 3> names{"running", "held", "stopping"};
  return names.at(static_cast<std::size_t>(phase));
}

std::filesystem::path find_page_folder(const std::string& name) {
  if (name.empty()) return {};
  std::error_code error;
  std::filesystem::path folder = std::filesystem::canonical(name, error);
  if (!error && std::filesystem::is_directory(folder, error)) return folder;
  throw Error(name +
              ": cannot serve it as a page: " + (error ? error.message() : "it is not a folder"));
}

}  // namespace

WebSite::WebSite(const ServerOptions& options, Page game_page, const ServerStatus& status)
    : guard_(options),
      game_page_(game_page),
      page_folder_(find_page_folder(options.page_folder)),
      status_(status) {
  if (!http_is_built()) throw Error(http_is_missing);
}

WebResponse WebSite::answer(const WebRequest& request) const {
  if (request.method != "GET" && request.method != "HEAD") {
    WebResponse response = text_response(405, "this server takes only GET and HEAD");
    response.headers.emplace_back("Allow", "GET, HEAD");
    return response;
  }
  const std::string_view path = request.target.substr(0, request.target.find('?'));
  if (!path.starts_with('/')) return text_response(400, "the path must begin with a slash");
  // A probe may know the server by any name, and learns nothing of the game.
  if (path == "/healthz" && !request.upgrade) return health();
  if (request.host.empty()) return text_response(400, "the request has no Host");
  if (const auto refusal = guard_.refusal(request.host, request.origin)) {
    return text_response(403, *refusal);
  }
  if (request.upgrade) {
    // A session would be refused for good, and its client would not wait for the next server.
    if (status_.phase == ServerStatus::Phase::stopping) return health();
    return {.status = WebResponse::upgrade};
  }
  WebResponse response = content(path, request.target.substr(path.size()));
  if (request.origin) response.headers.emplace_back("Access-Control-Allow-Origin", *request.origin);
  return response;
}

WebResponse WebSite::content(std::string_view path, std::string_view query) const {
  if (path == "/stats") return stats();
  if (path == "/play") {
    WebResponse response = text_response(307, "the game's page is at /play/");
    response.headers.emplace_back("Location", std::string(game_page_root).append(query));
    return response;
  }
  const bool of_game = path.starts_with(game_page_root);
  const auto file = file_path_of(path.substr(of_game ? game_page_root.size() : 1));
  if (!file)
    return text_response(400, "the path is malformed, or has a part that begins with a dot");
  if (!of_game) return embedded_file(tickwire_viewer_page(), *file);
  if (!has_game_page()) {
    return text_response(404, "this game has no page of its own; --page FOLDER serves one");
  }
  if (page_folder_.empty()) return embedded_file(game_page_, *file);
  return {.load = [folder = page_folder_, name = *file] { return folder_file(folder, name); }};
}

// The thread that ticks also answers, so a tick that never ends fails the probe by its silence.
WebResponse WebSite::health() const {
  const bool stopping = status_.phase == ServerStatus::Phase::stopping;
  return text_response(stopping ? 503 : 200, name_of_phase(status_.phase));
}

WebResponse WebSite::stats() const {
  std::string times;
  for (const std::chrono::duration<double, std::milli> took : status_.tick_times) {
    times += fmt::format("{}{:.4f}", times.empty() ? "" : ",", took.count());
  }
  return {.type = "application/json",
          .bytes = fmt::format(
              R"({{"state":"{}","ticks":{},"tick_rate":{},"clients":{},"play":{},"tick_ms":[{}]}})"
              "\n",
              name_of_phase(status_.phase), status_.ticks,
              status_.tick_rate ? fmt::to_string(*status_.tick_rate) : "null", status_.clients,
              has_game_page(), times)};
}

}  // namespace tickwire::detail
