#include <ostream>

#include "client_session.hpp"
#include "state_difference.hpp"
#include "tickwire/v1/session.pb.h"
#include "virtual_link.hpp"

namespace tickwire {
namespace {

constexpr std::size_t shown_differences = 20;

detail::WireMirror mirror_of(std::span<const detail::Group* const> groups,
                             const detail::WireSchema& schema) {
  detail::WireMirror mirror(schema);
  detail::FrozenSnapshot(groups, 0, true, false).encode([&](const std::string& frame) {
    detail::FrameReader frames(frame.size());
    frames.append(frame);
    v1::ServerMessage message;
    detail::parse_frame(*frames.next(), message);
    mirror.receive(message.tick());
  });
  return mirror;
}

}  // namespace

TestClient::TestClient(const Schema& schema, detail::VirtualLink* link,
                       const ClientOptions& options)
    : Client(schema, std::unique_ptr<detail::Link>(link), {}, options),
      link_(link),
      name_(options.name) {}

Network& TestClient::network() { return link_->network(); }
void TestClient::drop() { link_->cut("the test dropped the connection"); }
const std::string& TestClient::received() const { return link_->received(); }

std::vector<std::string> TestClient::differences() const {
  const auto& feed = link_->server().feed;
  if (!feed) return {"the room has crashed"};
  if (session().counters().ticks == 0) {
    return {"no tick has reached the client" + (close_reason() ? ": " + close_reason()->text : "")};
  }
  const detail::WireState& actual = session().wire_state();
  const detail::WireMirror expected = mirror_of(feed->groups_of(player()), feed->schema());
  std::vector<std::string> lines =
      detail::StateComparer(feed->schema(), "the room", actual.schema(), "the mirror")
          .differences(expected.state(), actual, shown_differences);
  if (tick() != feed->room().tick()) {
    lines.insert(lines.begin(), "the room is at tick " + std::to_string(feed->room().tick()) +
                                    " and the mirror at tick " + std::to_string(tick()) +
                                    "; settle() delivers what is on its way");
  }
  return lines;
}

std::ostream& operator<<(std::ostream& out, const TestClient& client) {
  return out << (client.name_.empty() ? "a spectator" : "player " + Key(client.name_).to_string())
             << " at tick " << client.tick();
}

}  // namespace tickwire
