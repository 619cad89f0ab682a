#include <ostream>

#include "client/session/client_session.hpp"
#include "mirror_check.hpp"
#include "virtual_transport.hpp"

namespace tickwire {
namespace {

constexpr std::size_t shown_differences = 20;

}  // namespace

TestClient::TestClient(const Schema& schema, detail::VirtualTransport* transport,
                       const ClientOptions& options)
    : Client(schema, std::unique_ptr<detail::ClientTransport>(transport), {}, options),
      transport_(transport),
      name_(options.name),
      types_(std::make_shared<detail::LocalSchema>(schema, detail::SchemaForm::client)) {
  // A poll comes before the test's turn, in which it may give a newer input for the next tick.
  session().inputs().leave_to_caller();
}

Network& TestClient::network() { return transport_->network(); }
void TestClient::drop() { transport_->cut("the test dropped the connection"); }
const std::string& TestClient::received() const { return transport_->received(); }
std::uint64_t TestClient::link_bytes() const { return transport_->link_bytes(); }

std::vector<std::string> TestClient::differences() const {
  const auto& feed = transport_->server().feed;
  if (!feed) return {"the room has crashed"};
  if (session().counters().ticks == 0) {
    return {"no tick has reached the client" + (close_reason() ? ": " + close_reason()->text : "")};
  }
  const detail::WireState& received = session().wire_state();
  std::vector<std::string> lines =
      detail::differences_from_room(*feed, player(), received, shown_differences);
  if (lines.empty()) {
    lines = detail::differences_from_received(registry(), *types_, received, shown_differences);
  }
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
