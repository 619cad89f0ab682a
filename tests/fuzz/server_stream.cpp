// What a server sends, into each kind of client.
#include "c/mirror/live_mirror.hpp"
#include "c_reader.hpp"
#include "checks.hpp"
#include "client/session/client_session.hpp"
#include "fields.hpp"
#include "replication/state/state_json.hpp"
#include "sample_room.hpp"
#include "support/forged_recording.hpp"
#include "support/scripted_transport.hpp"
#include "target.hpp"
#include "tickwire/view.hpp"

namespace tickwire::fuzz {
namespace {

enum StreamStep {
  stream_message = 1,
  stream_bytes,
  /// The true welcome, which is then out of the mutator's way.
  stream_welcome,
  stream_reconnect,
  /// As the first step: a Reader.
  stream_reader,
};

enum class Reader { typed, json, stateless, c };

ClientOptions stream_options() { return {.name = "ann", .memory_limit = memory_limit}; }

const std::string& true_welcome() {
  static const std::string frame = [] {
    v1::ServerMessage message = play_sample_match(sample_hello("ann")).front();
    make_repeatable(*message.mutable_welcome());
    return detail::frame_of(message);
  }();
  return frame;
}

template <class Poll>
void play_stream(const Fields& steps, test::ScriptedTransport& transport, const Poll& poll) {
  for (const Field& step : steps) {
    transport.pass(std::chrono::milliseconds(1));
    if (step.number == stream_message) transport.deliver(test::framed(step.bytes));
    if (step.number == stream_bytes) transport.deliver(step.bytes);
    if (step.number == stream_welcome) transport.deliver(true_welcome());
    if (step.number == stream_reconnect) {
      transport.lose();
      poll();
      transport.pass(std::chrono::seconds(2));
    }
    poll();
  }
}

bool followed_whole(const detail::ClientSession& session) {
  const auto& reason = session.close_reason();
  return session.counters().ticks != 0 && session.counters().desyncs == 0 &&
         (!reason || reason->code == CloseCode::stopped);
}

class ScriptedClient : public Client {
 public:
  explicit ScriptedClient(std::unique_ptr<detail::ClientTransport> transport)
      : Client(sample_game().schema, std::move(transport), {}, stream_options()) {}
  using Client::session;
};

bool read_typed(const Fields& steps) {
  auto owned = std::make_unique<test::ScriptedTransport>();
  test::ScriptedTransport& transport = *owned;
  ScriptedClient client(std::move(owned));
  read_through_hooks(client);
  client.on_tick([&] {
    const detail::WireState& wire = client.session().wire_state();
    require(client.registry().size() + (wire.contains(EntityId::global()) ? 1 : 0) == wire.size(),
            "the registry has other entities than the stream");
  });
  const View view(client, steering);
  client.send(Body{});
  play_stream(steps, transport, [&] {
    client.poll();
    client.render_time();
    client.send(Stick{1, client.tick() % 2 == 0});
  });
  require_invariants(client.registry());
  require_invariants(view.registry());
  return followed_whole(client.session());
}

bool read_untyped(const Fields& steps, bool mirror) {
  auto owned = std::make_unique<test::ScriptedTransport>();
  test::ScriptedTransport& transport = *owned;
  detail::ClientSession session(std::move(owned), {.client = stream_options(), .mirror = mirror});
  try {
    play_stream(steps, transport, [&] {
      while (const detail::Arrival* arrival = session.next()) {
        const detail::WireState& state = session.wire_state();
        if (mirror) require_printable(state, *arrival->log);
        if (mirror || !arrival->replaced) continue;
        // What `schema` and `bots` do with a server's types.
        state.schema().proto_text();
        for (detail::TypeNumber type = 0; type < state.schema().types().size(); ++type) {
          if (state.schema().types()[type].kind != detail::TypeKind::command) continue;
          state.schema().random_message(type, type, {});
        }
      }
    });
    if (mirror && followed_whole(session)) {
      require_json(detail::state_json(session.wire_state(), session.tick()));
    }
  } catch (const Error&) {
    return false;
  }
  return followed_whole(session);
}

bool read_in_c(const Fields& steps) {
  auto owned = std::make_unique<test::ScriptedTransport>();
  test::ScriptedTransport& transport = *owned;
  detail::LiveMirror mirror(std::move(owned), {.client = stream_options()});
  CReader reader(handle_of(&mirror));
  play_stream(steps, transport, [&] { reader.poll(); });
  return followed_whole(mirror.session());
}

bool run_server_stream(std::string_view input) {
  const Fields steps = split_fields(input).value_or(
      Fields{{stream_bytes, Field::Type::bytes, 0, std::string(input)}});
  const bool chooses = !steps.empty() && steps[0].number == stream_reader;
  const auto reader = static_cast<Reader>(chooses ? steps[0].value % 4 : 0);
  if (reader == Reader::c) return read_in_c(steps);
  return reader == Reader::typed ? read_typed(steps) : read_untyped(steps, reader == Reader::json);
}

std::string stream_steps(const v1::ClientMessage& hello, bool with_welcome, bool with_checksums) {
  std::string steps;
  for (v1::ServerMessage& message : play_sample_match(hello)) {
    if (message.has_close()) break;
    if (message.has_welcome()) make_repeatable(*message.mutable_welcome());
    if (message.has_credentials()) message.mutable_credentials()->set_secret("secret");
    if (message.has_tick() && !with_checksums) remove_checksums(*message.mutable_tick());
    steps += message.has_welcome() && !with_welcome
                 ? field(stream_welcome, 0)
                 : field(stream_message, message.SerializeAsString());
  }
  return steps;
}

std::vector<std::string> server_stream_seeds() {
  v1::ServerMessage close;
  close.mutable_close()->set_code(v1::Close::CODE_STOPPED);
  v1::ServerMessage pong;
  pong.mutable_pong()->set_stamp(3'600'000'000);
  const std::string player = stream_steps(sample_hello("ann"), false, false);
  const std::string plain = stream_steps(sample_hello("ann", v1::ENCODING_PLAIN), false, false);
  const std::string compact = stream_steps(compact_hello("ann"), false, true);
  const std::string thinned = stream_steps(thinned_hello("ann"), false, true);
  const std::string spectator = stream_steps(sample_hello(""), true, false);
  const std::string checked = stream_steps(sample_hello(""), false, true) +
                              field(stream_message, pong.SerializeAsString()) +
                              field(stream_bytes, detail::frame_of(close));
  const std::string resumed = player + field(stream_reconnect, 0) + spectator;
  std::vector<std::string> seeds;
  for (const Reader reader : {Reader::typed, Reader::json, Reader::stateless, Reader::c}) {
    for (const std::string& steps :
         {player, plain, compact, thinned, spectator, checked, resumed}) {
      seeds.push_back(field(stream_reader, static_cast<std::uint64_t>(reader)) + steps);
    }
  }
  return seeds;
}

}  // namespace

const Target server_stream{"server_stream", run_server_stream, server_stream_seeds};

}  // namespace tickwire::fuzz
