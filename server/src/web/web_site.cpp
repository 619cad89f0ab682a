#include "web/web_site.hpp"

#include <spdlog/fmt/fmt.h>

#include <array>

#include "net/percent.hpp"
#include "schema/json/json_text.hpp"
#include "tickwire/error.hpp"
#include "tickwire_viewer_page.hpp"
#include "web/path_prefix.hpp"
#include "web/web_files.hpp"

namespace tickwire::detail {
namespace {

constexpr std::string_view game_page_root = "/play/";
constexpr std::string_view upgrade_was_dropped =
    "the request for a WebSocket has lost its Upgrade or its Connection; a proxy must pass both "
    "on, "
    "with HTTP/1.1";

std::string_view state_of(const RoomStatus& room) {
  constexpr std::array<std::string_view, 4> names{"starting", "running", "held", "stopping"};
  return room.stalled ? "stalled" : names.at(static_cast<std::size_t>(room.phase));
}

std::string_view health_name(FileHealth health) {
  constexpr std::array<std::string_view, 3> names{"off", "ok", "failing"};
  return names.at(static_cast<std::size_t>(health));
}

// The members that /rooms and /stats share.
std::string json_members(const RoomStatus& room) {
  std::string name;
  append_json_string(room.name, name);
  return fmt::format(
      R"("name":{},"state":"{}","ticks":{},"tick_rate":{},"clients":{},"entities":{},)"
      R"("players":{},"load":{:.4f},)"
      R"("save":"{}","recording":"{}","thinned_clients":{},"lag_ms":{{"p50":{:.0f},"max":{:.0f}}})",
      name, state_of(room), room.ticks, room.tick_rate ? fmt::to_string(*room.tick_rate) : "null",
      room.clients, room.entities, room.players, room.load, health_name(room.save),
      health_name(room.recording), room.thinned_clients, 1e3 * room.usual_lag.count(),
      1e3 * room.worst_lag.count());
}

std::string_view path_of(const WebRequest& request) {
  return request.target.substr(0, request.target.find('?'));
}

// `query` is empty, or has its question mark.
WebResponse redirect_to_folder(const std::string& folder, std::string_view query) {
  WebResponse response = text_response(307, "the page is at " + folder);
  response.headers.emplace_back("Location", folder + std::string(query));
  return response;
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

WebSite::WebSite(const ServerOptions& options, Page game_page, StatusSource& status)
    : guard_(options),
      prefix_(canonical_prefix(options.path_prefix)),
      most_rooms_(options.rooms.limit),
      default_room_(options.room.name),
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
  const std::string_view whole_path = path_of(request);
  if (!whole_path.starts_with('/')) return text_response(400, "the path must begin with a slash");
  const std::string_view path = without_prefix(whole_path, prefix_);
  // A probe or a scraper may know the server by any name, and learns nothing of a game's state.
  if (is_probe(request)) {
    if (path == "/healthz") return health();
    return {.type = "text/plain; version=0.0.4; charset=utf-8", .bytes = status_.metrics()};
  }
  if (request.host.empty()) return text_response(400, "the request has no Host");
  if (const auto refusal = guard_.refusal(request.host, request.origin)) {
    return text_response(403, *refusal);
  }
  if (request.upgrade) {
    // A session would be refused for good, and its client would not wait for the next server.
    if (!status_.takes_clients()) return health();
    return {.status = WebResponse::upgrade};
  }
  if (request.has_socket_key) return text_response(403, upgrade_was_dropped);
  const std::string_view query = request.target.substr(whole_path.size());
  // The pages name their files by relative paths.
  if (whole_path == prefix_) return redirect_to_folder(prefix_ + '/', query);
  WebResponse response = content(path, query);
  if (request.origin) response.headers.emplace_back("Access-Control-Allow-Origin", *request.origin);
  return response;
}

bool WebSite::is_probe(const WebRequest& request) const {
  const std::string_view path = without_prefix(path_of(request), prefix_);
  return !request.upgrade && (path == "/healthz" || path == "/metrics");
}

// The server's own pages have another port than the session: the HTTP port, or a proxy's usual one.
WebResponse WebSite::answer_web_transport(std::string_view authority,
                                          std::optional<std::string_view> origin) const {
  const std::string host(
      authority.substr(0, authority.ends_with(']') ? authority.size() : authority.rfind(':')));
  const std::string own_site = host + ':' + std::to_string(web_transport_.value().http_port);
  const auto refusal = guard_.refusal(own_site, origin);
  if (refusal && guard_.refusal(host, origin)) return text_response(403, *refusal);
  return status_.takes_clients() ? WebResponse() : health();
}

std::string WebSite::content_policy() const {
  std::string policy =
      "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data: blob:; "
      "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'";
  if (web_transport_)
    policy += fmt::format("; connect-src 'self' https://*:{}", web_transport_->port);
  return policy;
}

WebResponse WebSite::content(std::string_view path, std::string_view query) const {
  if (path == "/stats") return stats(query);
  if (path == "/rooms") return rooms();
  if (path == "/info") return info();
  if (path == "/play") return redirect_to_folder(prefix_ + std::string(game_page_root), query);
  const bool of_game = path.starts_with(game_page_root);
  // A client asks beside its address, whose room may have slashes.
  if (!of_game && path.ends_with("/webtransport")) return web_transport();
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

WebResponse WebSite::health() const {
  constexpr std::array<std::string_view, 4> names{"running", "held", "stalled", "stopping"};
  const StatusSource::Health health = status_.health();
  return text_response(health >= StatusSource::Health::stalled ? 503 : 200,
                       names.at(static_cast<std::size_t>(health)));
}

WebResponse WebSite::stats(std::string_view query) const {
  const auto name = query_value(query.substr(query.empty() ? 0 : 1), "room");
  if (!name) return text_response(404, "there is no such room: a % needs two hexadecimal digits");
  const std::optional<RoomStatus> room = status_.room(*name);
  if (!room) return text_response(404, "there is no such room");
  std::string times;
  for (const std::chrono::duration<double, std::milli> took : room->tick_times) {
    times += fmt::format("{}{:.4f}", times.empty() ? "" : ",", took.count());
  }
  std::string systems;
  for (const auto& [system, took] : room->system_times) {
    append_json_string(system, systems += systems.empty() ? "" : ",");
    systems += fmt::format(":{:.4f}", 1e3 * took.count());
  }
  return {.type = "application/json",
          .bytes = fmt::format("{{{},\"play\":{},\"system_ms\":{{{}}},\"tick_ms\":[{}]}}\n",
                               json_members(*room), has_game_page(), systems, times)};
}

// It is no error to ask a server that has none, or each page would log one.
WebResponse WebSite::web_transport() const {
  if (!web_transport_) return {.type = "application/json", .bytes = "{}\n"};
  return {.type = "application/json",
          .bytes = fmt::format("{{\"port\":{},\"sha256\":\"{}\"}}\n", web_transport_->port,
                               web_transport_->certificate_hash())};
}

WebResponse WebSite::rooms() const {
  std::string list;
  for (const RoomStatus& room : status_.rooms()) {
    list += fmt::format("{}{{{}}}", list.empty() ? "" : ",", json_members(room));
  }
  return {.type = "application/json", .bytes = "{\"rooms\":[" + list + "]}\n"};
}

WebResponse WebSite::info() const {
  std::string default_room;
  append_json_string(default_room_, default_room);
  return {.type = "application/json",
          .bytes = fmt::format("{{\"most_rooms\":{},\"default_room\":{},\"play\":{}}}\n",
                               most_rooms_, default_room, has_game_page())};
}

}  // namespace tickwire::detail
