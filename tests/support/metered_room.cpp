#include "metered_room.hpp"

#include <array>
#include <ctime>
#include <deque>

#include "client/transport/client_transport.hpp"
#include "server/live/live_room.hpp"
#include "server/session/session.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::test {
namespace {

using detail::Session;

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

// It measures the time of this thread.
RoomOptions on_one_thread(RoomOptions options) {
  if (options.threads == 0) options.threads = 1;
  return options;
}

class DirectTransport final : public detail::ClientTransport {
 public:
  DirectTransport(Session& session, std::string& inbox) : session_(session), inbox_(inbox) {}

  void connect(std::string hello) override { send(hello); }
  void send(std::string frames) override { session_.receive(frames, {}); }
  void disconnect() override {}
  std::optional<detail::TransportEvent> next() override {
    if (inbox_.empty()) return std::nullopt;
    return detail::TransportEvent{false, std::exchange(inbox_, {}), {}};
  }
  void wait(detail::TimePoint) override {}
  detail::TimePoint now() const override { return {}; }

 private:
  Session& session_;
  std::string& inbox_;
};

struct DirectClient : Client {
  DirectClient(const Schema& schema, Session& end, std::string& inbox, bool is_player)
      : Client(schema, std::make_unique<DirectTransport>(end, inbox), {},
               {.name = is_player ? "p" : ""}) {}
};

struct Connection {
  Connection(detail::Feed& feed, detail::AdmissionControl& admission)
      : session(admission, {}, {}, &feed) {}

  std::size_t drain() {
    std::size_t total = 0;
    std::array<std::string_view, 16> views;
    while (const std::size_t used = stalled ? 0 : session.queue().peek(views)) {
      std::size_t size = 0;
      for (const std::string_view view : std::span(views).first(used)) {
        size += view.size();
        if (client || tapped) inbox += view;
      }
      session.queue().consume(size);
      total += size;
    }
    return total;
  }

  Session session;
  std::string inbox;
  bool tapped = false;
  bool stalled = false;
  std::optional<DirectClient> client;
};

}  // namespace

struct MeteredRoom::State {
  State(const Simulation& simulation, const RoomOptions& options)
      : schema(simulation.schema),
        feed(detail::LiveRoom::open(simulation, on_one_thread(options), log,
                                    [](const auto& job) { job(); })) {}

  Schema schema;
  detail::Logger log = detail::make_logger("error");
  // Its clients send with no time passing.
  detail::AdmissionControl admission{{.limits = {.byte_rate = std::size_t{1} << 40U}}, log};
  std::unique_ptr<detail::LiveRoom> feed;
  std::deque<Connection> connections;
  double systems_ended = 0;
  detail::TimePoint now;
};

MeteredRoom::MeteredRoom(const Simulation& simulation, const RoomOptions& options)
    : state_(std::make_unique<State>(simulation, options)) {
  room().systems().add("meter", [this] { state_->systems_ended = thread_seconds(); });
}

MeteredRoom::~MeteredRoom() = default;

Room& MeteredRoom::room() { return state_->feed->room(); }

const Client& MeteredRoom::add_mirror(bool player) {
  Connection& added = state_->connections.emplace_back(*state_->feed, state_->admission);
  Client& client = added.client.emplace(state_->schema, added.session, added.inbox, player);
  client.on_desync([](std::string_view what) { throw Error(std::string(what)); });
  return client;
}

void MeteredRoom::add_reader(bool player, Speaks speaks) {
  v1::ClientMessage message;
  v1::Hello& hello = *message.mutable_hello();
  hello.set_version(detail::protocol_version);
  hello.set_role(player ? v1::ROLE_PLAYER : v1::ROLE_SPECTATOR);
  if (speaks == Speaks::plain) hello.set_encoding(v1::ENCODING_PLAIN);
  if (speaks >= Speaks::compact) hello.add_features(v1::FEATURE_COMPACT);
  if (speaks == Speaks::thinned) hello.add_features(v1::FEATURE_THINNING);
  state_->connections.emplace_back(*state_->feed, state_->admission)
      .session.receive(detail::frame_of(message), {});
}

void MeteredRoom::add_stalled() {
  add_reader(false);
  state_->connections.back().stalled = true;
}

std::string& MeteredRoom::add_tap(bool player, Speaks speaks) {
  add_reader(player, speaks);
  state_->connections.back().tapped = true;
  return state_->connections.back().inbox;
}

MeteredRoom::Cost MeteredRoom::run(std::size_t ticks) {
  Cost cost;
  const auto count = static_cast<double>(ticks);
  const auto clients = static_cast<double>(state_->connections.size());
  for (std::size_t tick = 0; tick < ticks; ++tick) {
    state_->now +=
        std::chrono::round<detail::TimePoint::duration>(detail::Seconds(room().time_step()));
    state_->feed->tick(state_->now);
    std::size_t bytes = 0;
    for (Connection& connection : state_->connections) bytes += connection.drain();
    const double sent_at = thread_seconds();
    for (Connection& connection : state_->connections) {
      if (connection.session.closed()) throw Error("the room closed a connection");
      if (connection.client &&
          (!connection.client->poll() || connection.client->tick() != room().tick())) {
        throw Error("a mirror did not get its tick");
      }
    }
    cost.mirror_seconds += (thread_seconds() - sent_at) / count;
    cost.server_seconds += (sent_at - state_->systems_ended) / count;
    cost.bytes_per_client += static_cast<double>(bytes) / count / clients;
  }
  return cost;
}

}  // namespace tickwire::test
