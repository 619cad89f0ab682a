#include "host/server_threads.hpp"

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <mutex>
#include <thread>
#include <vector>

#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

// More than the cores, so that a few slow rooms leave threads for the others.
std::size_t room_threads(const RoomPoolOptions& pool) {
  if (pool.limit == 0) return 1;
  if (pool.threads > 0) return pool.threads;
  return std::max(4U, 2 * std::thread::hardware_concurrency());
}

}  // namespace

ServerThreads::ServerThreads(const RoomPoolOptions& options)
    : room_threads_(room_threads(options)), rooms_(static_cast<int>(room_threads_)) {}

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
  const auto work =
      std::tuple(make_work_guard(rooms_), make_work_guard(listener_), make_work_guard(workers_));
  std::vector<boost::asio::io_context*> jobs{&listener_};
  jobs.insert(jobs.end(), room_threads_ - 1, &rooms_);
  jobs.insert(jobs.end(), std::max<std::size_t>(room_threads_ / 2, 1), &workers_);

  // No thread serves anybody until they all are there.
  std::mutex gate;
  std::vector<std::jthread> pool;
  std::unique_lock closed{gate};
  // It goes first, also if a thread cannot be made.
  const std::shared_ptr<void> stopper(nullptr, [this](void*) {
    for (boost::asio::io_context* io : {&rooms_, &listener_, &workers_}) io->stop();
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
  for (boost::asio::io_context* io : {&workers_, &rooms_, &listener_}) {
    io->restart();
    io->poll();
  }
}

}  // namespace tickwire::detail
