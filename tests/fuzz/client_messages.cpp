// What several clients send, before and after their hellos, into a room that ticks in between.
#include <array>

#include "fields.hpp"
#include "sample_room.hpp"
#include "support/forged_recording.hpp"
#include "target.hpp"

namespace tickwire::fuzz {
namespace {

enum ClientStep {
  client_message = 1,
  client_bytes,
  client_tick,
  /// Goes on with the connection of this number.
  client_switch,
  client_drop,
  /// This many seconds pass.
  client_wait,
  /// A message whose hello is given the last secret that the room handed out.
  client_resume,
};

// Enough for a grace period to run out, and few enough to keep an input quick.
constexpr int most_ticks = 12;
// The one that needs a token.
constexpr std::size_t keyed_connection = 3;

class Clients {
 public:
  void take(const Field& step) {
    if (step.number == client_message) send(test::framed(step.bytes));
    if (step.number == client_bytes) send(step.bytes);
    if (step.number == client_tick && ++ticks_ <= most_ticks) room_.tick(now_);
    if (step.number == client_switch) current_ = step.value % sessions_.size();
    if (step.number == client_drop) sessions_.at(current_).reset();
    if (step.number == client_wait) now_ += std::chrono::seconds(step.value % 64);
    if (step.number == client_resume) {
      v1::ClientMessage message;
      message.ParseFromString(step.bytes);
      message.mutable_hello()->set_secret(secret_);
      send(detail::frame_of(message));
    }
    for (auto& session : sessions_) {
      if (session) serve(session);
    }
  }

  bool finish() {
    room_.tick(now_);
    return welcomed_ && !refused_;
  }

 private:
  void send(std::string_view bytes) {
    auto& session = sessions_.at(current_);
    if (!session) session = room_.connect(now_, current_ == keyed_connection);
    session->receive(bytes, now_);
  }

  void serve(std::unique_ptr<detail::Session>& session) {
    session->check_time(now_);
    for (const v1::ServerMessage& message : take_messages(*session)) {
      if (message.has_credentials()) secret_ = message.credentials().secret();
      welcomed_ = welcomed_ || message.has_welcome();
      refused_ = refused_ || message.close().code() == v1::Close::CODE_PROTOCOL ||
                 message.close().code() == v1::Close::CODE_REFUSED;
    }
    if (session->done()) session.reset();
  }

  SampleRoom room_;
  std::array<std::unique_ptr<detail::Session>, 4> sessions_;
  std::size_t current_ = 0;
  detail::TimePoint now_;
  std::string secret_;
  int ticks_ = 0;
  bool welcomed_ = false;
  bool refused_ = false;
};

bool run_client_messages(std::string_view input) {
  Clients clients;
  for (const Field& step : split_fields(input).value_or(
           Fields{{client_bytes, Field::Type::bytes, 0, std::string(input)}})) {
    clients.take(step);
  }
  return clients.finish();
}

std::string sample_token() {
  const std::chrono::sys_days far_off = std::chrono::year{2200} / 1 / 1;
  return sample_key().sign({.name = "cy", .expires = far_off});
}

std::vector<std::string> client_messages_seeds() {
  const auto sent = [](const v1::ClientMessage& message) {
    return field(client_message, message.SerializeAsString());
  };
  const std::string tick = field(client_tick, 0);
  std::string commands;
  for (const v1::ClientMessage& command : sample_commands()) commands += sent(command);

  v1::ClientMessage typed = sample_hello("ann");
  sample_types().wire().to_proto(*typed.mutable_hello()->mutable_schema());
  typed.mutable_hello()->mutable_schema()->clear_descriptors();
  typed.mutable_hello()->set_join(sample_commands()[1].command().value().value());
  v1::ClientMessage untyped = sample_hello("bob", v1::ENCODING_PLAIN);
  untyped.mutable_hello()->set_join_json(R"({"tiny": 3, "colour": "red", "pair": [1, 2]})");

  // An empty message in Kit.slabs, which no encoder would write.
  v1::ClientMessage slab = sample_commands()[0];
  slab.mutable_command()->mutable_value()->set_value(field(8, ""));

  v1::ClientMessage with_token = sample_hello("cy");
  with_token.mutable_hello()->set_token(sample_token());

  std::array<v1::ClientMessage, 5> others;
  others[0].mutable_ping()->set_stamp(1);
  others[0].set_confirmed(3);
  others[1].set_answered(1);
  others[2].mutable_resync();
  others[3].mutable_playback()->set_seek(1);
  others[4].mutable_leave();
  std::string chatter;
  for (const v1::ClientMessage& message : others) chatter += sent(message);

  v1::ClientMessage report;
  report.mutable_report()->set_ticks(2);
  report.mutable_report()->set_held(1000);
  report.mutable_report()->set_round_trip(50'000);
  const std::string slow_tick = field(client_wait, 2) + tick;

  return {sent(typed) + commands,
          sent(thinned_hello("ann")) + tick + tick + slow_tick + slow_tick + commands + slow_tick +
              sent(report) + tick + tick + slow_tick,
          sent(untyped) + commands,
          sent(sample_hello("ann")) + sent(slab),
          field(client_switch, keyed_connection) + sent(with_token),
          sent(sample_hello("")) + commands + chatter,
          field(client_bytes, detail::frame_of(sample_hello("ann"))) + tick + chatter,
          sent(untyped) + tick + field(client_drop, 0) + tick + field(client_switch, 1) +
              field(client_resume, sample_hello("bob").SerializeAsString()) + commands +
              field(client_wait, 1)};
}

}  // namespace

const Target client_messages{"client_messages", run_client_messages, client_messages_seeds};

}  // namespace tickwire::fuzz
