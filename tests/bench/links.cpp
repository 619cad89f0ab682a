// A game's server and one client on loopback, with a thin link between them. It prints one JSON
// line: how the client fared, with how far it was behind twice a second.
//
// Usage: bench_links war|swarm MAX_LAG LINK
// LINK is the share of its stream that the war gets, or the bytes a second that the swarm gets.
#include <spdlog/fmt/fmt.h>

#include <atomic>
#include <iostream>
#include <string>
#include <thread>
#include <tickwire/server.hpp>

#include "buffering_proxy.hpp"
#include "support/scratch_folder.hpp"
#include "swarm.hpp"
#include "thin_links.hpp"
#include "war.hpp"

namespace thin_links {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr double samples_per_second = 100;
// As long as it waits for the client to get every tick again.
constexpr double recovery_seconds = 12;

class Trial {
 public:
  Trial(const tickwire::Simulation& game, const tickwire::RoomOptions& room)
      : tick_rate_(room.tick_rate),
        server_(watched(game), {.listen = "127.0.0.1:0", .room = room, .log_level = "error"}),
        runner_([this] { server_.run(); }),
        proxy_(server_.port()) {}
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() {
    client_.reset();
    server_.stop();
    runner_.join();
  }

  BufferingProxy& proxy() { return proxy_; }

  void connect(const tickwire::Schema& schema) {
    client_.emplace(schema, proxy_.address(), tickwire::ClientOptions{.name = "ann"});
    beats_.emplace(*client_);
    client_->on_desync([](std::string_view what) { throw tickwire::Error(std::string(what)); });
    client_->on_tick([this] { course_.strides.push_back(client_->stride()); });
    client_->on_skip([this](std::uint64_t, std::uint64_t) { ++course_.skips; });
  }

  Course follow(double seconds) {
    course_ = {.seconds = seconds};
    const std::uint64_t bytes = proxy_.bytes();
    const Clock::time_point start = Clock::now();
    for (int sample = 1; sample <= seconds * samples_per_second; ++sample) {
      std::this_thread::sleep_until(start + Seconds(sample / samples_per_second));
      if (!client_.value().poll()) throw tickwire::Error(client_->close_reason()->text);
      course_.behind.push_back(static_cast<double>(room_tick_ - client_->tick()) / tick_rate_);
    }
    course_.bytes_per_second = static_cast<double>(proxy_.bytes() - bytes) / seconds;
    return course_;
  }

  /// Lifts the limit, and returns the seconds until the last delta that covers several ticks.
  double recover(Course& whole) {
    proxy_.set_rate(0);
    double thinned_until = 0;
    for (int tenth = 1; tenth <= 10 * recovery_seconds; ++tenth) {
      const Course part = follow(0.1);
      whole.behind.insert(whole.behind.end(), part.behind.begin(), part.behind.end());
      if (std::ranges::any_of(part.strides, [](std::uint32_t stride) { return stride > 1; })) {
        thinned_until = tenth / 10.0;
      }
    }
    return thinned_until;
  }

  std::size_t lost_events() const { return beats_.value().faults(); }

 private:
  tickwire::Simulation watched(tickwire::Simulation game) {
    game.set_up = [this, set_up = game.set_up](tickwire::Room& room) {
      set_up(room);
      room.systems().add("watch", [this, &room] { room_tick_ = room.tick(); });
    };
    return game;
  }

  double tick_rate_;
  std::atomic<std::uint64_t> room_tick_ = 0;
  tickwire::Server server_;
  std::thread runner_;
  BufferingProxy proxy_;
  std::optional<tickwire::Client> client_;
  std::optional<BeatCheck> beats_;
  Course course_;
};

void report(Trial& trial, const Course& before, const Course& thin) {
  Course whole = before;
  whole.behind.insert(whole.behind.end(), thin.behind.begin(), thin.behind.end());
  const double recovery = trial.recover(whole);
  std::vector<double> chart;
  for (auto next = whole.behind.begin(); whole.behind.end() - next >= 50; next += 50) {
    chart.push_back(*std::max_element(next, next + 50));
  }
  std::cout << fmt::format(
      R"({{"median": {}, "p99": {}, "worst": {}, "ticks_per_second": {}, "stride_changes": {}, )"
      R"("skips": {}, "lost_events": {}, "recovery": {}, "course": [{:.3f}]}})"
      "\n",
      thin.behind_at(0.5), thin.behind_at(0.99), thin.behind_at(1), thin.ticks_per_second(),
      thin.stride_changes(), before.skips + thin.skips, trial.lost_events(), recovery,
      fmt::join(chart, ", "));
}

// Ten seconds on a perfect link show the stream, and the link then carries a share of that.
void try_war(Seconds lag, double share) {
  const tickwire::test::ScratchFolder folder;
  const tickwire::Simulation game = with_beats(war::simulation(true));
  const tickwire::RoomOptions room{.tick_rate = war::tick_rate,
                                   .save = folder / "battle.save",
                                   .save_interval = Seconds(1e6),
                                   .limits = {.lag = lag}};
  {
    tickwire::Harness march(game, room);
    march.tick(war::battle_tick);
    march.stop();
  }
  Trial trial(game, room);
  trial.connect(game.schema);
  trial.follow(1);
  const Course perfect = trial.follow(10);
  trial.proxy().set_rate(share * perfect.bytes_per_second);
  report(trial, perfect, trial.follow(90));
}

void try_swarm(Seconds lag, double bytes_per_second) {
  const tickwire::Simulation game = with_beats(swarm::simulation());
  Trial trial(game, {.limits = {.lag = lag}});
  trial.proxy().set_rate(bytes_per_second);
  trial.connect(game.schema);
  const Course first = trial.follow(10);
  report(trial, first, trial.follow(20));
}

}  // namespace
}  // namespace thin_links

int main(int argc, char** argv) try {
  const std::string game = argc == 4 ? argv[1] : "";
  if (game != "war" && game != "swarm")
    throw tickwire::Error("the arguments are war|swarm MAX_LAG LINK");
  const thin_links::Seconds lag(std::stod(argv[2]));
  (game == "war" ? thin_links::try_war : thin_links::try_swarm)(lag, std::stod(argv[3]));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "bench_links: " << error.what() << '\n';
  return 1;
}
