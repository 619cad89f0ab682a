// Runs thousands of bots on a few threads. A thread steps a bot only when its transport has an
// event or its time has come, so an idle bot costs nothing.
#include "tickwire/bots.hpp"

#include <atomic>
#include <future>
#include <queue>

#if __has_include(<sys/resource.h>)
#include <sys/resource.h>
#endif

#include "bots/bot_life.hpp"
#include "net/address.hpp"
#include "tickwire/error.hpp"
#include "tickwire/random.hpp"
#include "transport/socket_transport.hpp"

namespace tickwire::detail {
namespace {

using BotClock = std::chrono::steady_clock;

struct BotPlan {
  void ask_caller(TimePoint now) {
    const auto elapsed = std::chrono::duration_cast<std::chrono::milliseconds>(now - start);
    if (options.keep_going && !stopped && !options.keep_going(elapsed)) stopped = true;
  }

  const BotsOptions& options;
  const BotPlayerMaker& make_player;
  Address address;
  TimePoint start = BotClock::now();
  std::atomic<bool> stopped{false};
};

// The bots whose index leaves `number` when divided by the count of threads.
class BotCrew {
 public:
  BotCrew(BotPlan& plan, std::size_t number)
      : plan_(plan),
        options_(plan.options),
        number_(number),
        play_ends_(plan.start + options_.ramp_up + options_.duration) {}

  BotTally run() {
    try {
      while (recruiting() || living_ != 0) turn();
    } catch (...) {
      plan_.stopped = true;
      throw;
    }
    return std::move(tally_);
  }

 private:
  struct Member {
    std::unique_ptr<BotLife> life;
    TimePoint due = TimePoint::max();
    bool ready = false;
  };
  using Alarm = std::pair<TimePoint, std::size_t>;

  std::size_t next_index() const { return members_.size() * options_.threads + number_; }
  bool recruiting() const { return next_index() < options_.count && !stopping_; }
  TimePoint next_start() const {
    const double share = static_cast<double>(next_index()) / static_cast<double>(options_.count);
    return plan_.start + std::chrono::duration_cast<TimePoint::duration>(options_.ramp_up * share);
  }

  void turn() {
    const TimePoint now = BotClock::now();
    if (now >= check_at_) check_for_stop(now);
    if (recruiting() && next_start() <= now) recruit();
    for (; !alarms_.empty() && alarms_.top().first <= now; alarms_.pop()) {
      const auto [time, member] = alarms_.top();
      if (time != members_[member].due) continue;
      members_[member].due = TimePoint::max();
      wake(member);
    }
    for (const std::size_t member : ready_) step(member);
    ready_.clear();

    TimePoint until = recruiting() ? std::min(check_at_, next_start()) : check_at_;
    if (!alarms_.empty()) until = std::min(until, alarms_.top().first);
    if (recruiting() || living_ != 0) loop_.run(until);
  }

  void check_for_stop(TimePoint now) {
    check_at_ = now + std::chrono::milliseconds{100};
    if (number_ == 0) plan_.ask_caller(now);
    if (!plan_.stopped || std::exchange(stopping_, true)) return;
    play_ends_ = std::min(play_ends_, now);
    for (std::size_t member = 0; member < members_.size(); ++member) wake(member);
  }

  std::string room_of(std::size_t index) const {
    const std::string& named = plan_.address.room;
    if (options_.rooms == 0) return named;
    return (named.empty() ? "room" : named) + std::to_string(index % options_.rooms);
  }

  void recruit() {
    const std::size_t member = members_.size();
    const auto make_transport = [this, member](const ClientOptions& client) {
      const PacketFaults faults{options_.loss, options_.latency,
                                Random(options_.seed)() ^ (next_index() << 32U)};
      return loop_.open(plan_.address, client.ca, faults, [this, member] { wake(member); });
    };
    members_.push_back({std::make_unique<BotLife>(
        next_index(), make_transport, room_of(next_index()), options_, plan_.make_player, tally_)});
    ++living_;
    wake(member);
  }

  void wake(std::size_t member) {
    if (!std::exchange(members_[member].ready, true)) ready_.push_back(member);
  }

  void step(std::size_t number) {
    Member& member = members_[number];
    member.ready = false;
    if (!member.life) return;
    const std::optional<TimePoint> due = member.life->step(play_ends_);
    if (!due) {
      member.life.reset();
      --living_;
    } else if (*due < member.due) {
      // An alarm that is too early does no harm, so one is never taken back.
      member.due = *due;
      alarms_.emplace(*due, number);
    }
  }

  BotPlan& plan_;
  const BotsOptions& options_;
  std::size_t number_;
  TimePoint play_ends_;
  TimePoint check_at_;
  bool stopping_ = false;
  BotTally tally_;
  TransportLoop loop_;
  std::vector<Member> members_;
  std::size_t living_ = 0;
  std::vector<std::size_t> ready_;
  std::priority_queue<Alarm, std::vector<Alarm>, std::greater<>> alarms_;
};

void check_bots_options(const BotsOptions& options, const Address& address) {
  const auto require = [](bool holds, const std::string& rule) {
    if (!holds) throw Error("bots: " + rule);
  };
  require(options.count >= 1 && options.count <= 1'000'000, "count must be from 1 to 1,000,000");
  require(options.threads >= 1 && options.threads <= 256, "threads must be from 1 to 256");
  require(options.command_rate >= 0 && options.command_rate <= 1000,
          "command_rate must be from 0 to 1,000");
  require(options.max_rejected >= 0 && options.max_rejected <= 1,
          "max_rejected must be from 0 to 1");
  require(options.loss >= 0 && options.loss <= 0.5, "loss must be from 0 to 0.5");
  require(options.loss == 0 || is_quic(address.scheme),
          "loss needs a udp:// or quic:// address, since only the kernel sees TCP's packets");
  for (const auto time : {options.ramp_up, options.duration, options.latency, options.cut_every}) {
    require(time.count() >= 0 && time <= std::chrono::years{10},
            "ramp_up, duration, latency and cut_every must be from zero to ten years");
  }
}

void allow_sockets([[maybe_unused]] const BotsOptions& options) {
#if __has_include(<sys/resource.h>)
  const rlim_t needed = options.count + 4 * options.threads + 16;
  // A connection that was cut lingers beside its successor, and a server may share the process.
  const rlim_t wanted = 4 * needed + 256;
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted) return;
  const rlim_t before = std::exchange(limit.rlim_cur, std::min(wanted, limit.rlim_max));
  const rlim_t allowed = setrlimit(RLIMIT_NOFILE, &limit) == 0 ? limit.rlim_cur : before;
  if (allowed < needed) {
    throw Error(std::to_string(options.count) + " bots need " + std::to_string(needed) +
                " open files, and this process may have " + std::to_string(allowed) +
                "; raise the limit (ulimit -n) or use several processes");
  }
#endif
}

}  // namespace

BotsReport run_bot_players(std::string_view address, const BotsOptions& options,
                           const BotPlayerMaker& make_player) {
  BotPlan plan{options, make_player, Address::parse(address)};
  check_bots_options(options, plan.address);
  allow_sockets(options);
  std::vector<std::future<BotTally>> others;
  // If anything throws, the threads that there are end first, and must not play on till the end.
  const auto stop = [](BotPlan* running) { running->stopped = true; };
  const std::unique_ptr<BotPlan, decltype(stop)> stopper(&plan, stop);
  for (std::size_t number = 1; number < options.threads; ++number) {
    try {
      others.push_back(
          std::async(std::launch::async, [&plan, number] { return BotCrew{plan, number}.run(); }));
    } catch (const std::system_error& error) {
      throw Error("bots: could make only " + std::to_string(number) + " of " +
                  std::to_string(options.threads) + " threads: " + error.what());
    }
  }
  BotTally tally = BotCrew{plan, 0}.run();
  for (std::future<BotTally>& other : others) {
    while (other.wait_for(std::chrono::milliseconds{100}) != std::future_status::ready) {
      plan.ask_caller(BotClock::now());
    }
    tally.add(other.get());
  }
  return tally.report(options);
}

}  // namespace tickwire::detail

namespace tickwire {

BotsReport run_bots(std::string_view address, const BotsOptions& options) {
  return detail::run_bot_players(address, options, detail::make_random_player);
}

BotsReport run_bots(const Schema& schema, std::string_view address, const BotsOptions& options,
                    const std::function<void(Bot&)>& behaviour) {
  if (options.mirrors.value_or(options.count) < options.count) {
    throw Error("bots: those with a behaviour all keep a mirror, so leave mirrors unset");
  }
  return detail::run_bot_players(address, options, [&](detail::BotSeat seat) {
    return detail::make_scripted_player(std::move(seat), schema, behaviour);
  });
}

}  // namespace tickwire
