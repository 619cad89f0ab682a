#include "host/server_threads.hpp"

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <mutex>
#include <thread>
#include <vector>

#include "ecs/threads/cores.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

// More than the cores, so that a few slow rooms leave threads for the others.
std::size_t room_threads(const ServerOptions& options) {
  if (options.rooms.limit == 0) return 1;
  if (options.rooms.threads > 0) return options.rooms.threads;
  if (options.room.threads > 0) return options.room.threads;
  return std::max<std::size_t>(4, 2 * usable_cores());
}

// One core is the room's. So many send to all the clients that a server takes within a tick.
std::size_t sender_threads(const ServerOptions& options) {
  constexpr std::size_t most = 16;
  return std::min((options.room.threads > 0 ? options.room.threads : usable_cores()) - 1, most);
}

}  // namespace

ServerThreads::ServerThreads(const ServerOptions& options)
    : room_threads_(room_threads(options)),
      sender_threads_(sender_threads(options)),
      rooms_(static_cast<int>(room_threads_)) {}

// A handler that is left in one context may hold on to another, so all go before any context does.
ServerThreads::~ServerThreads() {
  for (Context* io : {&senders_, &workers_, &listener_, &rooms_}) io->shutdown();
}

void ServerThreads::run(const std::function<void()>& on_serving,
                        const std::function<void(std::exception_ptr)>& on_failure) {
  const auto serve = [&on_failure](boost::asio::io_context& io) {
    while (!io.stopped()) {
      try {
        io.run();
      } catch (...) {
        on_failure(std::current_exception());
      }
    }
  };
  const auto work = std::tuple(make_work_guard(rooms_), make_work_guard(listener_),
                               make_work_guard(workers_), make_work_guard(senders_));
  std::vector<boost::asio::io_context*> jobs{&listener_};
  jobs.insert(jobs.end(), room_threads_ - 1, &rooms_);
  jobs.insert(jobs.end(), std::max<std::size_t>(room_threads_ / 2, 1), &workers_);
  jobs.insert(jobs.end(), sender_threads_, &senders_);

  // No thread serves anybody until they all are there.
  std::mutex gate;
  std::vector<std::jthread> pool;
  std::unique_lock closed{gate};
  // It goes first, also if a thread cannot be made.
  const std::shared_ptr<void> stopper(nullptr, [this](void*) {
    for (boost::asio::io_context* io : {&rooms_, &listener_, &workers_, &senders_}) io->stop();
  });
  try {
    for (boost::asio::io_context* io : jobs) {
      pool.emplace_back([&gate, &serve, io] {
        std::unique_lock{gate}.unlock();
        serve(*io);
      });
    }
  } catch (const std::exception& error) {
    throw Error("could make only " + std::to_string(pool.size()) + " of the server's " +
                std::to_string(jobs.size()) + " threads: " + error.what() +
                "; ask for fewer, or raise the limits on memory and processes");
  }
  if (on_serving) on_serving();
  closed.unlock();
  serve(rooms_);
}

void ServerThreads::drain() {
  for (boost::asio::io_context* io : {&senders_, &workers_, &rooms_, &listener_}) {
    io->restart();
    io->poll();
  }
}

}  // namespace tickwire::detail
