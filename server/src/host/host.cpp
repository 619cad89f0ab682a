#include "host/host.hpp"

#include <spdlog/logger.h>

#include <boost/asio/post.hpp>

#include "relay/publisher.hpp"
#include "server/live/live_room.hpp"

namespace tickwire::detail {

RoomMaker live_rooms(std::shared_ptr<const Simulation> simulation, const Logger& log) {
  return [game = std::move(simulation), publishers = std::make_shared<Publishers>(log)](
             const RoomOptions& options, const Logger& room_log, Executor executor) {
    auto feed = LiveRoom::open(*game, options, room_log, std::move(executor), publishers.get());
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
               .on_ending =
                   [this] {
                     if (!many()) begin_stopping();
                   },
               .on_closed = [this](HostedRoom& room,
                                   const auto& problem) { note_closed(room, problem); },
               .turn_back =
                   [this](const auto& connection, std::optional<Refused> refusal) {
                     listener_.take_back(connection, std::move(refusal));
                   }},
      listener_(threads_.listener(), options_, admission_, limiter_,
                simulation != nullptr ? simulation->page : Page(), status_,
                [this](const auto& connection) { router_.route(connection); }) {}

Host::~Host() {
  listener_.close();
  threads_.workers().stop();
  threads_.workers().join();
}

void Host::run(std::function<void()> after_tick) {
  if (started_.exchange(true)) throw Error("this server has already run; make a new one");
  context_.after_tick = std::move(after_tick);
  listener_.open();
  // What no room could be blamed for stops the server, as cleanly as it still can.
  threads_.run([this](std::exception_ptr thrown) {
    fail(std::move(thrown));
    stop();
  });
  // Connections that were on their way to a room are closed too.
  listener_.close();
  threads_.drain();
  if (failure_) std::rethrow_exception(failure_);
}

void Host::stop() {
  begin_stopping();
  directory_.stop();
  end_if_done();
}

void Host::begin_stopping() {
  if (status_.note_stopping()) {
    boost::asio::post(threads_.listener(), [this] { listener_.stop_accepting(); });
  }
}

void Host::note_closed(HostedRoom& room, const std::optional<std::string>& problem) {
  if (problem && many()) log_->clone(room.name())->error("the room has failed: {}", *problem);
  if (problem && (!many() || status_.stopping())) fail(std::make_exception_ptr(Error(*problem)));
  directory_.remove(room);
  end_if_done();
}

void Host::end_if_done() {
  if ((!many() || directory_.stopping()) && directory_.empty()) threads_.stop();
}

void Host::fail(std::exception_ptr thrown) {
  const std::scoped_lock lock{failure_mutex_};
  if (!failure_) failure_ = std::move(thrown);
}

}  // namespace tickwire::detail
