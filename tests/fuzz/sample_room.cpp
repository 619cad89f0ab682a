#include "sample_room.hpp"

#include "recording/file/recording_file.hpp"
#include "schema/typed/encoder.hpp"
#include "support/stream_reader.hpp"
#include "target.hpp"

namespace tickwire::fuzz {
namespace {

const detail::Logger& silent_log() {
  static const detail::Logger log = detail::make_logger("off");
  return log;
}

detail::AdmissionControl& admission_for(bool needs_token) {
  static detail::AdmissionControl open({}, silent_log(), &sample_game());
  static detail::AdmissionControl keyed({.auth_key = sample_key()}, silent_log(), &sample_game());
  return needs_token ? keyed : open;
}

RoomOptions with_fuzzing_limits(RoomOptions options) {
  options.load_memory_limit = memory_limit;
  options.checksum_interval = 1;
  options.limits.lag = std::chrono::milliseconds{100};
  return options;
}

template <class Command>
void add_command(std::vector<v1::ClientMessage>& messages, const Command& command) {
  const detail::TypeNumber type =
      sample_types().require(detail::TypeKind::command, detail::stored_type<Command>()).number;
  v1::Command& added = *messages.emplace_back().mutable_command();
  added.set_sequence(messages.size());
  added.mutable_value()->set_type(type);
  detail::Encoder(sample_types(), type).encode(&command, *added.mutable_value()->mutable_value());
}

}  // namespace

SampleRoom::SampleRoom(RoomOptions options)
    : feed_(detail::LiveRoom::open(sample_game(), with_fuzzing_limits(std::move(options)),
                                   silent_log(), [](const auto& job) { job(); })),
      spectator_(connect()),
      mirror_(feed_->types().wire()) {
  spectator_->receive(detail::frame_of(compact_hello("")), {});
  follow();
}

std::unique_ptr<detail::Session> SampleRoom::connect(detail::TimePoint now, bool needs_token) {
  return std::make_unique<detail::Session>(admission_for(needs_token), detail::Peer(), now,
                                           feed_.get());
}

void SampleRoom::tick(detail::TimePoint now) {
  feed_->tick(now);
  follow();
}

void SampleRoom::follow() {
  for (const v1::ServerMessage& message : take_messages(*spectator_)) {
    require(!message.has_close(), "the spectator was closed: " + message.close().reason());
    try {
      if (const auto piece = test::tick_in(message)) test::receive_piece(mirror_, *piece);
    } catch (const Error& error) {
      require(false, std::string("the spectator cannot follow: ") + error.what());
    }
    require(!mirror_.changes().desync, "the spectator is out of sync");
  }
  require(mirror_.tick() == feed_->room().tick(), "the spectator missed a tick");
}

std::vector<v1::ServerMessage> take_messages(detail::Session& session) {
  const std::string bytes = session.queue().take();
  std::vector<v1::ServerMessage> messages;
  for (const std::string_view body : detail::split_frames(bytes)) {
    require(messages.emplace_back().ParseFromArray(body.data(), static_cast<int>(body.size())),
            "the server sent what is not a message");
  }
  return messages;
}

AuthKey sample_key() { return AuthKey(std::string(32, 'k')); }

const detail::LocalSchema& sample_types() {
  static const detail::LocalSchema types(sample_game().schema, detail::SchemaForm::client);
  return types;
}

v1::ClientMessage sample_hello(const std::string& name, v1::Encoding encoding) {
  v1::ClientMessage message;
  v1::Hello& hello = *message.mutable_hello();
  hello.set_version(detail::protocol_version);
  hello.set_role(name.empty() ? v1::ROLE_SPECTATOR : v1::ROLE_PLAYER);
  hello.set_name(name);
  hello.set_encoding(encoding);
  return message;
}

v1::ClientMessage compact_hello(const std::string& name) {
  v1::ClientMessage message = sample_hello(name);
  message.mutable_hello()->add_features(v1::FEATURE_COMPACT);
  return message;
}

v1::ClientMessage thinned_hello(const std::string& name) {
  v1::ClientMessage message = compact_hello(name);
  message.mutable_hello()->add_features(v1::FEATURE_THINNING);
  return message;
}

std::vector<v1::ClientMessage> sample_commands() {
  std::vector<v1::ClientMessage> messages;
  add_command(messages, filled_kit());
  add_command(messages, *filled_kit().maybe);
  add_command(messages, std::string("hello"));
  add_command(messages, Body{60, 1});
  messages.back().mutable_command()->mutable_seen()->set_tick(3);
  messages.back().mutable_command()->mutable_seen()->set_behind(0.5F);
  add_command(messages, Stick{1, true});
  messages.back().mutable_command()->set_held(true);
  return messages;
}

std::vector<v1::ServerMessage> play_sample_match(const v1::ClientMessage& hello,
                                                 const RoomOptions& options) {
  SampleRoom room(options);
  const auto client = room.connect();
  client->receive(detail::frame_of(hello), {});
  room.feed().room().post(2);
  room.tick();
  detail::TimePoint now;
  for (const v1::ClientMessage& command : sample_commands()) {
    client->receive(detail::frame_of(command), now);
    room.tick(now += std::chrono::seconds(2));
  }
  require(!room.feed().finish(), "the sample match failed");
  return take_messages(*client);
}

void make_repeatable(v1::Welcome& welcome) {
  welcome.set_run(1);
  welcome.mutable_schema()->clear_descriptors();
}

void remove_checksums(v1::Tick& tick) {
  for (v1::Section& section : *tick.mutable_sections()) section.clear_checksum();
}

}  // namespace tickwire::fuzz
