#include "bots/bot_life.hpp"

#include <algorithm>

namespace tickwire::detail {
namespace {

// As a player would, a bot stops sending to a room that has stopped answering.
constexpr std::size_t most_unanswered_turns = 256;

std::mt19937_64 bot_generator(std::uint64_t seed, std::size_t index) {
  std::seed_seq seeds{seed & 0xFFFF'FFFFU, seed >> 32U, std::uint64_t{index}};
  return std::mt19937_64{seeds};
}

TimePoint::duration from_seconds(double seconds) {
  constexpr double longest = 1e9;
  return std::chrono::duration_cast<TimePoint::duration>(
      std::chrono::duration<double>{std::min(seconds, longest)});
}

// It outlasts the run by enough for a server whose clock is ahead. It names no room, since
// the one in its address may begin with a proxy's path.
std::string bot_token(const AuthKey& key, const std::string& name, const BotsOptions& options) {
  Claims claims{.name = name.empty() ? "bot" : name,
                .role = name.empty() ? Role::spectator : Role::player,
                .custom = options.claims};
  // For a server that takes names from there, as it would with an identity provider.
  claims.custom.emplace("sub", claims.name);
  claims.expires += options.ramp_up + options.duration;
  return key.sign(claims);
}

}  // namespace

BotLife::BotLife(std::size_t index, const TransportMaker& make_transport, const std::string& room,
                 const BotsOptions& options, const BotPlayerMaker& make_player, BotTally& tally)
    : options_(options), tally_(tally), timing_(bot_generator(options.seed, index)) {
  BotSeat seat{index, timing_(), nullptr, {}, this, options.hold_input};
  seat.options.room = room;
  seat.options.mirror = index < options.mirrors.value_or(options.count);
  ClientOptions& client = seat.options.client;
  client.name = "bot" + std::to_string(index);
  if (options.configure) options.configure(index, client);
  if (options.auth_key) client.token = bot_token(*options.auth_key, client.name, options);
  client.timeout += options.latency;
  auto bot_transport = std::make_unique<BotTransport>(make_transport(client), options.latency,
                                                      options.bytes_per_second);
  transport_ = bot_transport.get();
  seat.transport = std::move(bot_transport);
  name_ = client.name;
  patience_ = client.timeout;
  player_ = make_player(std::move(seat));
}

std::optional<TimePoint> BotLife::step(TimePoint play_ends) {
  ClientSession& session = player_->session();
  // A behaviour that sends on every tick would never be without an unanswered command.
  if (playing_ && transport_->now() >= play_ends) {
    playing_ = false;
    session.mute();
  }
  player_->poll();
  const TimePoint now = transport_->now();
  count_ticks(now);
  count_commands(now);
  count_faults();

  const bool connected = session.state() == ClientState::connected;
  if (playing_ && connected) act(now);
  const bool answered = connected && sent_at_.empty();
  if (session.close_reason() || (!playing_ && (answered || now >= play_ends + patience_))) {
    if (!answered && !session.close_reason()) tally_.overdue += sent_at_.size();
    leave();
    return std::nullopt;
  }
  session.wait(!playing_   ? play_ends + patience_
               : connected ? std::min({play_ends, turn_at_, cut_at_})
                           : play_ends);
  return transport_->wakes_at();
}

void BotLife::act(TimePoint now) {
  if (now >= turn_at_) {
    if (sent_at_.size() < most_unanswered_turns) player_->take_turn();
    count_commands(now);
    // Turns that were missed during an outage or an overload are not made up in a burst.
    turn_at_ = std::max(turn_at_, now - std::chrono::milliseconds{10}) + until_next_turn();
  }
  if (now >= cut_at_) {
    player_->session().cut();
    counted_.drops = player_->session().counters().drops;
    ++tally_.counts.cuts;
    cut_at_ = now + until_next_cut();
  }
}

// Uneven, so that the bots do not act together, nor always at one moment of the server's tick.
TimePoint::duration BotLife::until_next_turn() {
  return from_seconds(std::uniform_real_distribution{0.5, 1.5}(timing_) / options_.command_rate);
}

TimePoint::duration BotLife::until_next_cut() {
  const std::chrono::duration<double> mean = options_.cut_every;
  return from_seconds(std::exponential_distribution{1.0}(timing_)*mean.count());
}

void BotLife::count_ticks(TimePoint now) {
  const ClientCounters& counters = player_->session().counters();
  if (std::exchange(counted_.pongs, counters.pongs) != counters.pongs && connected_) {
    tally_.lags.add(
        std::chrono::duration_cast<std::chrono::nanoseconds>(player_->session().clock().lag()));
  }
  if (counters.ticks == counted_.ticks) return;
  if (std::exchange(connected_, true)) {
    tally_.ticks += counters.ticks - counted_.ticks;
    tally_.bytes += counters.bytes - counted_.bytes;
    tally_.followed += now - counted_at_;
    tally_.tick_gaps.add(now - counted_at_);
  } else {
    ++tally_.counts.connected;
    if (options_.command_rate > 0) {
      turn_at_ =
          now + from_seconds(std::uniform_real_distribution{}(timing_) / options_.command_rate);
    }
    if (options_.cut_every.count() > 0) cut_at_ = now + until_next_cut();
  }
  counted_.ticks = counters.ticks;
  counted_.bytes = counters.bytes;
  counted_at_ = now;
}

void BotLife::count_commands(TimePoint now) {
  const ClientSession& session = player_->session();
  BotsReport& counts = tally_.counts;
  for (; playing_ && settled_ + sent_at_.size() < session.last_sent(); ++counts.sent) {
    sent_at_.push_back(now);
  }
  std::uint64_t answered = 0;
  for (; settled_ < session.acked() && !sent_at_.empty(); sent_at_.pop_front()) {
    if (std::ranges::find(lost_, ++settled_) != lost_.end()) {
      ++counts.lost;
    } else {
      ++answered;
      tally_.latencies.add(now - sent_at_.front());
    }
  }
  counts.rejected += rejected_;
  counts.accepted += answered - std::exchange(rejected_, 0);
  lost_.clear();
}

void BotLife::count_faults() {
  const ClientSession& session = player_->session();
  const std::optional<CloseReason>& closed = session.close_reason();
  const std::uint64_t desyncs = session.counters().desyncs;
  tally_.counts.desyncs += desyncs - std::exchange(counted_.desyncs, desyncs);
  // A snapshot that disagrees with its own checksum closes the session.
  if (desyncs != 0 && closed) on_desync(closed->text);

  std::uint64_t drops = session.counters().drops;
  drops -= std::exchange(counted_.drops, session.counters().drops);
  const bool failed =
      closed && closed->code != CloseCode::finished && closed->code != CloseCode::left;
  if (failed && drops == 0 && !outage_counted_) drops = 1;
  if (drops != 0 && connected_) {
    tally_.counts.disconnects += drops;
    keep_first(tally_.disconnect, name_ + ": " + (failed ? closed->text : session.last_drop()));
  }
  outage_counted_ = (outage_counted_ || drops != 0) && session.state() != ClientState::connected;
}

void BotLife::leave() {
  ClientSession& session = player_->session();
  const std::optional<CloseReason>& closed = session.close_reason();
  tally_.counts.unanswered += sent_at_.size();
  if (connected_) tally_.add_figures(session.figures());
  if (connected_ && is_quic(transport_->scheme())) ++tally_.counts.on_quic;
  if (!connected_) {
    ++tally_.never_connected;
    keep_first(tally_.refusal, closed ? closed->text : "no tick came in time");
  } else if (!closed && session.state() != ClientState::connected && !outage_counted_) {
    ++tally_.counts.disconnects;
    keep_first(tally_.disconnect, name_ + ": it did not get back in after a cut");
  }
  session.leave();
}

void BotLife::on_rejected(std::string_view reason) {
  ++rejected_;
  keep_first(tally_.rejection, reason);
}

void BotLife::on_rollback(const Rollback& rollback) {
  lost_.insert(lost_.end(), rollback.lost_commands.begin(), rollback.lost_commands.end());
}

void BotLife::on_desync(std::string_view what) {
  keep_first(tally_.desync, name_ + ": " + std::string(what));
}

}  // namespace tickwire::detail
