#include "host.hpp"

#include <spdlog/logger.h>

#include <algorithm>
#include <atomic>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <exception>
#include <thread>

#include "entrance.hpp"
#include "json_text.hpp"
#include "room_directory.hpp"
#include "room_names.hpp"
#include "settings.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

// More than the cores, so that a few slow rooms leave threads for the others.
std::size_t room_threads(const RoomPoolOptions& pool) {
  if (pool.limit == 0) return 1;
  if (pool.threads > 0) return pool.threads;
  return std::max(4U, 2 * std::thread::hardware_concurrency());
}

ServerOptions with_pattern_checked(ServerOptions options) {
  if (options.rooms.limit == 0 || !options.rooms.open_on_join) return options;
  check_room_name(options.room.name);
  check_room_pattern(options.room);
  return options;
}

}  // namespace

class Host::State final : public StatusSource {
 public:
  State(const ServerOptions& given, const Logger& logger, RoomMaker maker,
        const Simulation* simulation)
      : options(with_pattern_checked(given)),
        log(logger),
        make_room(std::move(maker)),
        gate(options, logger, simulation),
        entrance(entrance_io, options, gate, places,
                 simulation != nullptr ? simulation->page : Page(), *this,
                 [this](const auto& connection) { route(connection); }) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    entrance.close();
    workers.stop();
    workers.join();
  }

  bool many() const { return options.rooms.limit > 0; }

  HostedRoom::FeedMaker maker_of(RoomOptions room) const {
    return [this, wanted = std::move(room)](const Logger& room_log, Executor executor) {
      return make_room(many() ? with_files_prepared(wanted) : wanted, room_log,
                       std::move(executor));
    };
  }

  // An empty name is the default, and a server of one room leaves the name to its feed.
  RoomDirectory::Shared find(std::string_view name) const {
    return directory.find(name.empty() || !many() ? options.room.name : name);
  }

  void route(const std::shared_ptr<SessionConnection>& connection) {
    const std::string& asked = connection->session().application()->room();
    if (const auto found = find(asked)) return found->take(connection);
    if (!many()) throw ServerStopping(!options.room.save.empty());
    const std::string name = asked.empty() ? options.room.name : asked;
    if (!options.rooms.open_on_join)
      throw Refused(Refusal::room, "there is no room " + quote(name));
    connection->session().require_may_join();
    try {
      check_room_name(name);
    } catch (const OptionError& error) {
      throw Refused(Refusal::room, error.what());
    }
    const RoomOptions wanted = with_file_names(options_from_pattern(options.room, name));
    const auto [room, is_new] = directory.find_or_add(wanted);
    if (is_new) room->start_later(maker_of(wanted));
    room->take(connection);
  }

  void begin_stopping() {
    if (!stopping.exchange(true)) {
      boost::asio::post(entrance_io, [this] { entrance.stop_accepting(); });
    }
  }

  void stop() {
    begin_stopping();
    directory.stop();
    end_if_done();
  }

  void note_closed(HostedRoom& room, const std::optional<std::string>& problem) {
    if (problem && many()) log->clone(room.name())->error("the room has failed: {}", *problem);
    if (problem && (!many() || stopping)) fail(std::make_exception_ptr(Error(*problem)));
    directory.remove(room);
    end_if_done();
  }

  void end_if_done() {
    if ((!many() || directory.stopping()) && directory.empty()) rooms_io.stop();
  }

  void fail(std::exception_ptr thrown) {
    const std::scoped_lock lock{failure_mutex};
    if (!failure) failure = std::move(thrown);
  }

  // What no room could be blamed for stops the server, as cleanly as it still can.
  void serve(boost::asio::io_context& io) {
    while (!io.stopped()) {
      try {
        io.run();
      } catch (...) {
        fail(std::current_exception());
        stop();
      }
    }
  }

  void run() {
    const auto work = std::pair(make_work_guard(rooms_io), make_work_guard(entrance_io));
    entrance.open();
    {
      std::vector<std::jthread> pool;
      // It goes first, also if a thread cannot be made.
      const std::shared_ptr<void> stopper(nullptr, [this](void*) {
        rooms_io.stop();
        entrance_io.stop();
      });
      pool.emplace_back([this] { serve(entrance_io); });
      while (pool.size() < threads) pool.emplace_back([this] { serve(rooms_io); });
      serve(rooms_io);
    }
    // Connections that were on their way to a room are closed too.
    entrance.close();
    for (boost::asio::io_context* io : {&rooms_io, &entrance_io}) {
      io->restart();
      io->poll();
    }
    if (failure) std::rethrow_exception(failure);
  }

  Health health() const override {
    if (stopping) return Health::stopping;
    const std::vector<RoomStatus> all = rooms();
    if (all.empty()) return Health::running;
    if (std::ranges::all_of(all, &RoomStatus::stalled)) return Health::stalled;
    return !many() && all[0].phase == RoomStatus::Phase::held ? Health::held : Health::running;
  }

  std::vector<RoomStatus> rooms() const override {
    std::vector<RoomStatus> all;
    for (const auto& each : directory.list()) all.push_back(each->status());
    return all;
  }

  std::optional<RoomStatus> room(std::string_view name) const override {
    const auto found = find(name);
    return found ? std::optional(found->status(true)) : std::nullopt;
  }

  std::string metrics() override { return measures.text(rooms(), gate.tally(), places.taken()); }

  const ServerOptions options;
  Logger log;
  RoomMaker make_room;
  std::size_t threads = room_threads(options.rooms);
  Gate gate;
  Places places{options.limits};
  Metrics measures;
  std::atomic<bool> started = false;
  std::atomic<bool> stopping = false;
  std::mutex failure_mutex;
  std::exception_ptr failure;

  // A WebSocket belongs to the entrance's context for life, so that one is destroyed last.
  boost::asio::io_context entrance_io{1};
  boost::asio::io_context rooms_io{static_cast<int>(threads)};
  boost::asio::thread_pool workers{std::max<std::size_t>(threads / 2, 1)};
  Entrance entrance;
  RoomContext context{
      .io = rooms_io,
      .single_threaded = threads == 1,
      .workers = workers,
      .metrics = measures,
      .client_log = gate.client_log(),
      .options = options,
      .on_ending =
          [this] {
            if (!many()) begin_stopping();
          },
      .on_closed = [this](HostedRoom& room, const auto& problem) { note_closed(room, problem); },
      .turn_back =
          [this](const auto& connection, std::optional<Refused> refusal) {
            entrance.take_back(connection, std::move(refusal));
          }};
  RoomDirectory directory{context, log};
};

Host::Host(const ServerOptions& options, const Logger& log, RoomMaker make_room,
           const Simulation* simulation)
    : state_(std::make_unique<State>(options, log, std::move(make_room), simulation)) {}

Host::~Host() = default;

const std::optional<Address>& Host::address() const { return state_->entrance.address(); }

const std::optional<Address>& Host::http_address() const { return state_->entrance.http_address(); }

std::string Host::http_url() const {
  const std::optional<Address>& address = http_address();
  if (!address) return {};
  return (state_->entrance.encrypted() ? "https://" : "http://") + address->authority();
}

std::shared_ptr<Feed> Host::open(const RoomOptions& options) {
  if (state_->many()) check_room_name(options.name);
  const RoomOptions wanted = state_->many() ? with_file_names(options) : options;
  const auto [room, is_new] = state_->directory.find_or_add(wanted);
  if (!is_new) throw Error("there is a room " + quote(options.name) + " already");
  return room->start(state_->maker_of(wanted));
}

std::shared_ptr<Feed> Host::find(std::string_view name) const {
  const auto room = state_->directory.find(name);
  return room ? room->feed() : nullptr;
}

bool Host::close(std::string_view name) {
  const auto room = state_->directory.find(name);
  if (room) room->close();
  return room != nullptr;
}

std::vector<std::string> Host::room_names() const {
  std::vector<std::string> names;
  for (const auto& room : state_->directory.list()) names.push_back(room->name());
  return names;
}

void Host::run(std::function<void()> after_tick) {
  if (state_->started.exchange(true)) throw Error("this server has already run; make a new one");
  state_->context.after_tick = std::move(after_tick);
  state_->run();
}

void Host::stop() { state_->stop(); }

bool Host::ticking() const { return state_->health() != StatusSource::Health::stalled; }

}  // namespace tickwire::detail
