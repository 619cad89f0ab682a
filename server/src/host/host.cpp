#include "host/host.hpp"

#include <spdlog/logger.h>

#include <boost/asio/post.hpp>
#include <cmath>
#include <filesystem>

#include "admission/token_reader.hpp"
#include "relay/publisher.hpp"
#include "server/live/live_room.hpp"

namespace tickwire::detail {
namespace {

constexpr std::chrono::milliseconds absent_check_interval{50};

// Returns what went wrong, if anything.
std::string reload_files(const std::vector<std::string>& files, const std::string& what,
                         const std::function<void()>& read, spdlog::logger& log) try {
  if (files.empty()) return {};
  for (const std::string& file : files) {
    std::error_code ignored;
    // It has been read to its end, and to wait for more could take for ever.
    if (std::filesystem::is_other(file, ignored)) throw Error(file + ": a pipe is read only once");
  }
  read();
  log.info("read the {} again", what);
  return {};
} catch (const Error& error) {
  return fmt::format("{}; the server keeps the {} that it had", error.what(), what);
}

}  // namespace

RoomMaker live_rooms(std::shared_ptr<const Simulation> simulation, const Logger& log) {
  return [game = std::move(simulation), publishers = std::make_shared<Publishers>(log)](
             const RoomOptions& options, const Logger& room_log, const Executor& executor) {
    auto feed = LiveRoom::open(*game, options, room_log, executor, publishers.get());
    // Its systems may refer to what the set-up function holds.
    return std::shared_ptr<Feed>(feed.release(), [game](const Feed* done) { delete done; });
  };
}

Host::Host(ServerOptions options, Logger log, RoomMaker make_room, const Simulation* simulation)
    : options_(std::move(options)),
      log_(std::move(log)),
      make_room_(std::move(make_room)),
      admission_(options_, log_, simulation),
      context_{.threads = threads_,
               .metrics = metrics_,
               .client_log = admission_.client_log(),
               .options = options_,
               .on_ending = std::bind_front(&Host::note_ending, this),
               .on_closed = [this](HostedRoom& room,
                                   const auto& problem) { note_closed(room, problem); },
               .turn_back =
                   [this](const auto& connection, std::optional<Refused> refusal) {
                     listener_.take_back(connection, std::move(refusal));
                   }},
      router_(context_, directory_, ended_, make_room_, simulation),
      listener_(threads_.listener(), options_, admission_, limiter_,
                simulation != nullptr ? simulation->page : Page(), status_,
                [this](const auto& connection) { router_.route(connection); }) {}

Host::~Host() { listener_.close(); }

void Host::run(std::function<void()> after_tick, const std::function<void()>& on_serving) {
  if (started_.exchange(true)) throw Error("this server has already run; make a new one");
  context_.after_tick = std::move(after_tick);
  listener_.open();
  // What no room could be blamed for stops the server, as cleanly as it still can.
  threads_.run(on_serving, [this](std::exception_ptr thrown) {
    fail(std::move(thrown));
    stop();
  });
  // Connections that were on their way to a room are closed too.
  listener_.close();
  threads_.drain();
  if (failure_) std::rethrow_exception(failure_);
}

void Host::stop() {
  status_.note_stopping();
  stop_accepting();
  directory_.stop();
  end_if_done();
}

std::vector<std::string> Host::key_files() const {
  return admission_.tokens() != nullptr ? admission_.tokens()->key_files()
                                        : std::vector<std::string>();
}

bool Host::can_reload() const { return !options_.tls_cert.empty() || !key_files().empty(); }

void Host::reload() {
  const std::scoped_lock lock{reload_mutex_};
  std::vector tls_files{options_.tls_cert, options_.tls_key};
  std::erase(tls_files, "");
  std::vector problems{
      reload_files(
          tls_files, "certificate",
          [this] { listener_.read_certificate(options_.tls_cert, options_.tls_key); }, *log_),
      reload_files(key_files(), "keys", [this] { admission_.tokens()->reload_keys(); }, *log_)};
  std::erase(problems, "");
  if (!problems.empty()) throw Error(fmt::format("{}", fmt::join(problems, "; ")));
}

void Host::stop_accepting() {
  if (!status_.note_closing()) return;
  boost::asio::post(threads_.listener(), [this] { listener_.stop_accepting(); });
}

void Host::note_ending(const std::string& name, std::shared_ptr<const RoomEnding> ending) {
  if (!many()) status_.note_stopping();
  if (!many() && !ending) stop_accepting();
  if (ending) ended_.add(name, std::move(ending), std::chrono::steady_clock::now());
}

void Host::note_closed(HostedRoom& room, const std::optional<std::string>& problem) {
  if (problem && many()) log_->clone(room.name())->error("the room has failed: {}", *problem);
  if (problem && (!many() || status_.stopping())) fail(std::make_exception_ptr(Error(*problem)));
  directory_.remove(room);
  end_if_done();
}

void Host::end_if_done() {
  if (!directory_.empty()) return;
  if (directory_.stopping()) return threads_.stop();
  if (!many()) boost::asio::post(threads_.listener(), [this] { await_absent_players(true); });
}

// The one room has ended. A player that was away can learn how only while the server is there.
void Host::await_absent_players(bool first) {
  const RoomEnding::Seconds left = ended_.awaited_time(std::chrono::steady_clock::now());
  if (left.count() <= 0 || directory_.stopping()) return threads_.stop();
  if (!listener_.address() && !listener_.http_address()) return threads_.stop();
  if (first) {
    log_->info("waiting up to {:.0f} s, to tell the players who are away how the room ended",
               std::ceil(left.count()));
  }
  absent_timer_.expires_after(absent_check_interval);
  absent_timer_.async_wait([this](boost::system::error_code error) {
    if (!error) await_absent_players(false);
  });
}

void Host::fail(std::exception_ptr thrown) {
  const std::scoped_lock lock{failure_mutex_};
  if (!failure_) failure_ = std::move(thrown);
}

}  // namespace tickwire::detail
