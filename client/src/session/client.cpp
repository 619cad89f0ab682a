#include "tickwire/client.hpp"

#include "client/session/client_session.hpp"
#include "net/address.hpp"
#include "recording/playback/playback_speed.hpp"
#include "schema/typed/encoder.hpp"
#include "tickwire/detail/thrown_text.hpp"
#include "tickwire/v1/session.pb.h"
#include "view/typed_mirror.hpp"

namespace tickwire {

using detail::Address;
using detail::TypeKind;

struct Client::State {
  State(std::unique_ptr<detail::ClientTransport> transport, detail::ClientSessionOptions options)
      : session(std::move(transport), std::move(options)) {}

  detail::ClientSession session;
  std::vector<detail::Encoder> encoders;
  ClientState reported = ClientState::connecting;
  bool polling = false;
  detail::HookList<ClientState> state_hooks;
  detail::HookList<std::uint64_t, std::string_view> rejected_hooks;
  detail::HookList<const Rollback&> rollback_hooks;
  detail::HookList<std::string_view> desync_hooks;
  detail::HookList<std::uint64_t, detail::TypeNumber, std::string_view> send_hooks;
  // What one of those threw for an input, until the call that sent it ends.
  std::exception_ptr input_thrown;
};

Client::Client(const Schema& schema, std::string_view address, const ClientOptions& options)
    : Client(schema, detail::open_transport(Address::parse(address), options.ca),
             Address::parse(address).room, options) {}

Client::Client(const Schema& schema, std::unique_ptr<detail::ClientTransport> transport,
               std::string_view room, const ClientOptions& options)
    : Mirror(schema) {
  const detail::LocalSchema& local = typed().local();
  std::vector<detail::Encoder> encoders;
  for (const detail::LocalType& type : local.types()) encoders.emplace_back(local, type.number);
  detail::ClientSessionOptions session{options, std::string(room), local.wire()};
  if (options.join.type_ != nullptr) {
    if (options.name.empty())
      throw Error("only a player can bring join data; give the client a name");
    encoders[local.require(TypeKind::join, *options.join.type_).number].encode(
        options.join.value_.get(), session.join.emplace());
  }
  state_ = std::make_unique<State>(std::move(transport), std::move(session));
  state_->encoders = std::move(encoders);
  state_->session.on_input(
      [this](auto... input) { state_->send_hooks.run(state_->input_thrown, input...); });
  typed().set_picture_clock(
      {[this] { return state_->session.clock().picture_time(state_->session.now()); },
       [this] { return state() == ClientState::closed; },
       [this](double time) { state_->session.look_at(time); }});
}

Client::~Client() = default;

detail::ClientSession& Client::session() const { return state_->session; }

// Returns whether there was a tick or a change of state.
bool Client::advance() {
  if (std::exchange(state_->polling, true))
    throw Error("a client cannot be polled from its own hook");
  const auto end_poll = [](State* state) { state->polling = false; };
  const std::unique_ptr<State, decltype(end_poll)> poll(state_.get(), end_poll);
  std::exception_ptr thrown;
  bool happened = false;
  // What arrives meanwhile waits for the next call, so a racing server cannot keep the caller here.
  const detail::TimePoint began = session().now();
  for (bool more = true; more && !thrown;) {
    const detail::Arrival* arrival = session().next();
    if (arrival != nullptr) show(*arrival, thrown);
    for (const std::string& what : session().take_desyncs()) state_->desync_hooks.run(thrown, what);
    const bool changed = std::exchange(state_->reported, state()) != state();
    if (changed) state_->state_hooks.run(thrown, state());
    happened = happened || changed || arrival != nullptr;
    more = arrival != nullptr && !session().lockstep() && session().arrived_at() <= began;
  }
  session().end_poll();
  typed().frame_hooks().run(thrown, detail::FrameCause::poll);
  rethrow(thrown);
  return happened;
}

void Client::rethrow(const std::exception_ptr& thrown) {
  const std::exception_ptr of_input = std::exchange(state_->input_thrown, {});
  if (thrown || of_input) std::rethrow_exception(thrown ? thrown : of_input);
}

void Client::show(const detail::Arrival& arrival, std::exception_ptr& thrown) {
  const detail::WireState& wire = session().wire_state();
  typed().set_timing(session().welcome().tick_rate(), session().welcome().far_period());
  try {
    if (arrival.replaced) typed().restart(wire.schema(), session().limit(), thrown);
    typed().show(wire, *arrival.log, arrival.missed_from, thrown);
  } catch (const detail::OverMemoryLimit& error) {
    return session().fail(CloseCode::protocol, error.what());
  } catch (...) {
    return session().fail(CloseCode::refused,
                          "this client cannot read the server's types: " + detail::thrown_text());
  }
  if (arrival.rollback) state_->rollback_hooks.run(thrown, *arrival.rollback);
  for (const auto& [command, reason] : arrival.log->rejected) {
    state_->rejected_hooks.run(thrown, command, reason);
  }
}

bool Client::poll() {
  advance();
  return state() != ClientState::closed;
}

bool Client::wait(std::chrono::milliseconds timeout) {
  constexpr std::chrono::milliseconds longest = std::chrono::hours(24 * 365);
  const detail::TimePoint until = session().now() + std::min(timeout, longest);
  while (!advance() && state() != ClientState::closed && session().now() < until) {
    session().wait(until);
  }
  return state() != ClientState::closed;
}

void Client::set_token(std::string token) { session().set_token(std::move(token)); }

void Client::leave() { session().leave(); }
void Client::disconnect() { session().fail(CloseCode::left, "the client disconnected"); }
std::string Client::secret() const { return session().secret(); }
std::string_view Client::transport() const { return name_of(session().transport().scheme()); }
const std::string& Client::room_name() const { return session().welcome().room(); }

std::uint64_t Client::send_erased(const detail::ComponentType& type, const void* command) {
  const detail::LocalType& declared = typed().local().require(TypeKind::command, type);
  std::string value;
  state_->encoders[declared.number].encode(command, value);
  std::exception_ptr thrown;
  std::uint64_t sequence = 0;
  if (declared.input != nullptr) {
    session().hold_input(typed().local().wire(), declared.number, std::move(value));
    sequence = sent();
    // A poll ends by drawing anyway, and until then the mirror may hold part of a tick.
    if (!state_->polling) typed().frame_hooks().run(thrown, detail::FrameCause::input);
  } else {
    sequence = session().send(declared.number, value);
    state_->send_hooks.run(thrown, sequence, declared.number, value);
  }
  rethrow(thrown);
  return sequence;
}

Hook Client::on_send(std::function<void(std::uint64_t, std::uint32_t, std::string_view)> fn) {
  return state_->send_hooks.add(std::move(fn));
}

std::uint64_t Client::sent() const { return session().last_sent(); }
std::uint64_t Client::acked() const { return session().acked(); }
ClientState Client::state() const { return session().state(); }
const std::optional<CloseReason>& Client::close_reason() const { return session().close_reason(); }
std::optional<std::string> Client::recording_error() const { return session().recording_error(); }

std::optional<PlayerId> Client::player() const {
  const bool admitted = session().player() != 0 && session().counters().ticks != 0;
  return admitted ? std::optional(PlayerId{session().player()}) : std::nullopt;
}

std::optional<ConstEntity> Client::entity() const { return registry().find(session().me()); }

std::chrono::microseconds Client::round_trip_time() const { return session().clock().round_trip(); }
double Client::server_time() const { return session().clock().server_time(session().now()); }

double Client::render_time() const {
  const double time = session().clock().render_time(session().now());
  session().look_at(time);
  return time;
}

Client::Figures Client::figures() const { return session().figures(); }

std::optional<TickRange> Client::recorded_ticks() const {
  const v1::Welcome& welcome = session().welcome();
  if (!welcome.has_playback()) return std::nullopt;
  return TickRange{welcome.playback().first_tick(), welcome.playback().last_tick()};
}

void Client::pause(bool paused) { session().steer({.paused = paused}); }
void Client::seek(std::uint64_t tick) { session().steer({.seek = tick}); }
void Client::set_speed(double speed) { session().steer({.speed = detail::checked_speed(speed)}); }

Hook Client::on_state(std::function<void(ClientState)> fn) {
  return state_->state_hooks.add(std::move(fn));
}

Hook Client::on_rejected(std::function<void(std::uint64_t, std::string_view)> fn) {
  return state_->rejected_hooks.add(std::move(fn));
}

Hook Client::on_rollback(std::function<void(const Rollback&)> fn) {
  return state_->rollback_hooks.add(std::move(fn));
}

Hook Client::on_desync(std::function<void(std::string_view)> fn) {
  return state_->desync_hooks.add(std::move(fn));
}

}  // namespace tickwire
