#include "host/server_threads.hpp"

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <thread>
#include <vector>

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
    : room_threads_(room_threads(options)),
      rooms_(static_cast<int>(room_threads_)),
      workers_(std::max<std::size_t>(room_threads_ / 2, 1)) {}

void ServerThreads::run(const std::function<void(std::exception_ptr)>& on_failure) {
  const auto serve = [&on_failure](boost::asio::io_context& io) {
    while (!io.stopped()) {
      try {
        io.run();
      } catch (...) {
        on_failure(std::current_exception());
      }
    }
  };
  const auto work = std::pair(make_work_guard(rooms_), make_work_guard(listener_));
  std::vector<std::jthread> pool;
  // It goes first, also if a thread cannot be made.
  const std::shared_ptr<void> stopper(nullptr, [this](void*) {
    rooms_.stop();
    listener_.stop();
  });
  pool.emplace_back(serve, std::ref(listener_));
  while (pool.size() < room_threads_) pool.emplace_back(serve, std::ref(rooms_));
  serve(rooms_);
}

void ServerThreads::drain() {
  for (boost::asio::io_context* io : {&rooms_, &listener_}) {
    io->restart();
    io->poll();
  }
}

}  // namespace tickwire::detail
