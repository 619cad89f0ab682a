// The half of a client's session that makes, loses and remakes connections.
#include <algorithm>
#include <boost/algorithm/hex.hpp>

#include "client_recorder.hpp"
#include "client_session.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds first_retry_delay{50};
constexpr milliseconds longest_retry_delay{2000};

bool opens_conversation(unsigned char tag) {
  return tag == ((v1::ServerMessage::kWelcomeFieldNumber << 3) | 2) ||
         tag == ((v1::ServerMessage::kCloseFieldNumber << 3) | 2);
}

std::string secret_bytes(const std::string& text) try {
  return boost::algorithm::unhex(text);
} catch (const boost::algorithm::hex_decode_error&) {
  throw Error("the secret is not one that a client gave");
}

}  // namespace

std::string heartbeat_frame(TimePoint now) {
  v1::ClientMessage message;
  message.mutable_ping()->set_stamp(static_cast<std::uint64_t>(
      std::chrono::duration_cast<std::chrono::microseconds>(now.time_since_epoch()).count()));
  return frame_of(message);
}

ClientSession::ClientSession(std::unique_ptr<Link> link, ClientSessionOptions options)
    : link_(std::move(link)),
      options_(std::move(options)),
      limit_(options_.client.memory_limit),
      frames_(limit_.frame_bytes()),
      message_(std::make_unique<v1::ServerMessage>()),
      welcome_(std::make_unique<v1::Welcome>()),
      secret_(secret_bytes(options_.client.secret)) {
  if (!secret_.empty() && options_.client.name.empty()) {
    throw Error("only a player can resume with a secret; give the client a name");
  }
  if (!options_.client.record.empty()) {
    recorder_ = std::make_unique<ClientRecorder>(options_.client, options_.schema);
  }
  connect();
}

ClientSession::~ClientSession() { leave(); }

void ClientSession::connect() {
  v1::ClientMessage message;
  v1::Hello& hello = *message.mutable_hello();
  hello.set_version(protocol_version);
  hello.set_room(options_.room);
  hello.set_role(options_.client.name.empty() ? v1::ROLE_SPECTATOR : v1::ROLE_PLAYER);
  hello.set_name(options_.client.name);
  if (options_.client.encoding == Encoding::plain) hello.set_encoding(v1::ENCODING_PLAIN);
  if (options_.schema) {
    options_.schema->to_proto(*hello.mutable_schema());
    hello.mutable_schema()->clear_descriptors();
    hello.set_build(options_.schema->build());
  }
  if (options_.join) hello.set_join(*options_.join);
  hello.set_join_json(options_.join_json);
  hello.set_secret(secret_);
  hello.set_token(options_.client.token);
  if (welcome_->has_playback()) write_steering(*hello.mutable_playback(), true);
  if (!options_.client.name.empty()) hello.set_run(run_seen_);

  frames_ = FrameReader(limit_.frame_bytes());
  linked_ = true;
  heard_at_ = link_->now();
  link_->connect(frame_of(message));
}

const Arrival* ClientSession::next() {
  previous_mirror_.reset();
  answer();
  while (linked_) {
    try {
      const auto tag = welcomed_ ? std::nullopt : frames_.first_byte();
      if (tag && !opens_conversation(*tag)) {
        throw Error("it does not begin with a welcome");
      }
      if (const auto frame = frames_.next()) {
        if (handle(*frame)) return &arrival_;
      } else if (!take_event()) {
        break;
      }
    } catch (const OverMemoryLimit& error) {
      fail(CloseCode::protocol, error.what());
    } catch (const Error& error) {
      fail(CloseCode::protocol, std::string(welcomed_ ? "the server's stream is not valid: "
                                                      : "the peer is not a Tickwire server: ") +
                                    error.what());
    }
  }
  if (state_ == ClientState::closed || link_->now() < deadline()) return nullptr;
  if (linked_) {
    const std::string silence = std::to_string(options_.client.timeout.count()) + " ms";
    lose_connection(CloseCode::unreachable, welcomed_
                                                ? "the server was silent for " + silence
                                                : "no Tickwire server answered within " + silence);
  } else {
    connect();
  }
  return nullptr;
}

bool ClientSession::take_event() {
  auto event = link_->next();
  if (!event) return false;
  if (event->lost) {
    lose_connection(CloseCode::unreachable, std::move(event->data));
    return true;
  }
  // Not when it arrived: a link that was full has not been listening since then.
  heard_at_ = link_->now();
  arrived_at_ = event->at;
  counters_.bytes += event->data.size();
  frames_.append(event->data);
  return true;
}

TimePoint ClientSession::deadline() const {
  return linked_ ? heard_at_ + options_.client.timeout : retry_at_;
}

void ClientSession::wait(TimePoint until) {
  if (state_ != ClientState::closed) link_->wait(std::min(until, deadline()));
}

void ClientSession::cut() {
  if (linked_) lose_connection(CloseCode::unreachable, "the connection was cut");
}

void ClientSession::lose_connection(CloseCode code, std::string why, std::string cause) {
  const TimePoint now = link_->now();
  if (welcomed_) ++counters_.drops;
  if (streaming_ || (welcomed_ && retry_delay_ == milliseconds())) {
    lost_at_ = now;
    retry_delay_ = first_retry_delay;
  }
  const bool was_ever_welcomed = retry_delay_ != milliseconds();
  if (!was_ever_welcomed || now - lost_at_ >= options_.client.reconnect_for) {
    return fail(code, std::move(why), std::move(cause));
  }
  link_->disconnect();
  linked_ = welcomed_ = streaming_ = false;
  unanswered_.reset();
  if (tick_) state_ = ClientState::reconnecting;
  // Spread by the clock and the player's number, so that a crowd does not return in step.
  const auto spread = static_cast<std::uint64_t>(now.time_since_epoch().count()) + player() * 97ULL;
  retry_at_ = now + retry_delay_ / 2 + retry_delay_ * static_cast<int>(spread % 251) / 500;
  retry_delay_ = std::min(2 * retry_delay_, longest_retry_delay);
}

void ClientSession::handle_close(const v1::Close& close) {
  const auto code = close.code() > 0 ? static_cast<CloseCode>(close.code()) : CloseCode::stopped;
  if (code == CloseCode::idle || code == CloseCode::busy ||
      (code == CloseCode::restarting && options_.client.outlast_restarts)) {
    return lose_connection(code, close.reason(), close.cause());
  }
  fail(code, close.reason(), close.cause());
}

std::string ClientSession::secret() const { return boost::algorithm::hex_lower(secret_); }

void ClientSession::leave() {
  if (linked_) {
    v1::ClientMessage message;
    message.mutable_leave();
    link_->send(frame_of(message));
  }
  fail(CloseCode::left, "the client left");
}

void ClientSession::fail(CloseCode code, std::string text, std::string cause) {
  if (state_ == ClientState::closed) return;
  if (linked_) link_->disconnect();
  linked_ = welcomed_ = streaming_ = false;
  state_ = ClientState::closed;
  if (recorder_) recorder_->finish(code, text);
  close_reason_ = {code, std::move(text), std::move(cause)};
}

std::optional<std::string> ClientSession::recording_error() const {
  return recorder_ ? recorder_->error() : std::nullopt;
}

}  // namespace tickwire::detail
