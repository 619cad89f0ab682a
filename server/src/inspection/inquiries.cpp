#include "inspection/inquiries.hpp"

#include <algorithm>
#include <set>

namespace tickwire::detail {
namespace {

constexpr std::size_t most_listed_clients = 200;
constexpr int most_listed_players = 1000;
// What looking at one client or player costs, in bytes of the asker's rate.
constexpr std::size_t attendee_cost_bytes = 4;

void list_clients(const Session& asker, const std::vector<Attendees::Client>& clients,
                  v1::Census& census) {
  const TimePoint now = asker.heard_at();
  std::vector<std::pair<LinkFigures, Attendees::Client>> links;
  links.reserve(clients.size());
  for (const auto& client : clients) links.emplace_back(client.session->link(now), client);
  const std::size_t listed = std::min(links.size(), most_listed_clients);
  std::ranges::partial_sort(
      links, links.begin() + static_cast<std::ptrdiff_t>(listed), {},
      [](const auto& each) { return std::pair(-each.first.lag, each.second.session->number()); });
  links.resize(listed);
  for (const auto& [link, client] : links) {
    Session& session = *client.session;
    const auto age = std::chrono::round<std::chrono::milliseconds>(now - session.opened_at());
    v1::Census::Client& row = *census.add_clients();
    row.set_player(client.player);
    row.set_transport(std::string(session.transport()));
    row.set_round_trip(static_cast<std::uint32_t>(link.round_trip.count()));
    row.set_lag(static_cast<std::uint32_t>(link.lag.count()));
    row.set_stride(link.stride);
    row.set_bytes(session.queue().sent_bytes());
    row.set_age(static_cast<std::uint64_t>(std::max<std::int64_t>(age.count(), 0)));
    row.set_number(session.number());
    row.set_asker(&session == &asker);
  }
  census.set_client_count(static_cast<std::uint32_t>(clients.size()));
}

void list_players(const std::vector<Attendees::Player>& players, v1::Census& census) {
  std::set<std::uint32_t> needed;
  for (const v1::Census::Client& client : census.clients()) needed.insert(client.player());
  for (const auto& [number, name, away] : players) {
    if (census.players_size() >= most_listed_players && !needed.contains(number)) continue;
    v1::Census::Player& row = *census.add_players();
    row.set_number(number);
    row.set_name(std::string(name));
    row.set_away(away);
  }
}

}  // namespace

std::optional<v1::Inquiry> inquiry_in(const ClientFrame& frame) {
  if (!frame.message().has_inquiry()) return std::nullopt;
  v1::Inquiry inquiry;
  parse_frame(frame.message().inquiry(), inquiry);
  return inquiry;
}

void send_finding(Session& session, const v1::Finding& finding) {
  v1::ServerMessage message;
  message.set_finding(finding.SerializeAsString());
  session.send(message);
}

void send_failure(Session& session, std::uint32_t serial, const std::string& reason) {
  v1::Finding finding;
  finding.set_serial(serial);
  finding.set_failure(reason);
  send_finding(session, finding);
}

void answer_inquiry(Session& asker, const v1::Inquiry& inquiry, Attendees attendees) {
  v1::Finding finding;
  finding.set_serial(inquiry.serial());
  if (inquiry.has_census()) {
    v1::Census& census = *finding.mutable_census();
    list_clients(asker, attendees.clients, census);
    list_players(attendees.players, census);
    census.set_only_player(attendees.only_player);
    census.set_hold(std::move(attendees.hold));
  } else {
    finding.set_failure(inquiry.has_search() || inquiry.has_chart()
                            ? "only a served recording can be searched or charted"
                            : "this server does not know that inquiry");
  }
  if (!asker.sender().congested()) send_finding(asker, finding);
  asker.charge_extra(finding.ByteSizeLong() +
                     attendee_cost_bytes * (attendees.clients.size() + attendees.players.size()));
}

}  // namespace tickwire::detail
