#pragma once

#include <condition_variable>
#include <future>
#include <mutex>
#include <string>
#include <tickwire/server.hpp>
#include <utility>

namespace tickwire::test {

/// A game whose one component, of `size` bytes, changes on every tick.
inline Simulation chatter(std::size_t size = 8) {
  Schema schema{"chatter"};
  schema.component<std::string>("text");
  schema.input<int>("Result");
  return {schema, [size](Room& room) {
            room.on_start([&room, size] { room.registry().create(std::string(size, 'a')); });
            room.on_input([&room](const int& result) { room.finish(std::to_string(result)); });
            room.systems().add("talk", [&room](std::string& text) {
              text.assign(text.size(), static_cast<char>('b' + room.tick() % 23));
            });
          }};
}

/// A Server on a thread of its own, and by default on a free port.
class RunningServer {
 public:
  explicit RunningServer(Simulation simulation, ServerOptions options = {})
      : server_(std::move(simulation), adapted(std::move(options))),
        done_(std::async(std::launch::async, [this] { server_.run(); })) {}
  RunningServer(const RunningServer&) = delete;
  RunningServer& operator=(const RunningServer&) = delete;
  ~RunningServer() { server_.stop(); }

  Server* operator->() { return &server_; }
  /// Waits for `run` to return, and throws what it threw.
  void join() { done_.get(); }
  /// Waits up to a minute for that.
  bool ends() const { return done_.wait_for(std::chrono::minutes{1}) == std::future_status::ready; }

  /// Waits up to a minute for the log to hold this text.
  bool logs(std::string_view text) {
    std::unique_lock lock{mutex_};
    return logged_.wait_for(lock, std::chrono::minutes{1},
                            [&] { return log_.find(text) != std::string::npos; });
  }
  std::string log() {
    const std::scoped_lock lock{mutex_};
    return log_;
  }

 private:
  ServerOptions adapted(ServerOptions options) {
    if (options.listen == ServerOptions().listen) options.listen = "127.0.0.1:0";
    options.on_log = [this](std::string_view level, std::string_view message) {
      const std::scoped_lock lock{mutex_};
      log_.append(level).append(": ").append(message).append("\n");
      logged_.notify_all();
    };
    return options;
  }

  std::mutex mutex_;
  std::condition_variable logged_;
  std::string log_;
  Server server_;
  std::future<void> done_;
};

}  // namespace tickwire::test
