#include "live/room_publisher.hpp"

#include "replication/codec/framing.hpp"
#include "server/session/session.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

// However often NATS fails, a room copies its state no more often than this.
constexpr std::chrono::milliseconds shortest_keyframe_interval{500};

}  // namespace

RoomPublisher::RoomPublisher(std::shared_ptr<Publisher> publisher, const Game& game,
                             GameReplication& replication, const v1::Welcome& welcome,
                             std::uint32_t version)
    : publisher_(std::move(publisher)), game_(game), replication_(replication) {
  v1::ServerMessage message;
  *message.mutable_welcome() = welcome;
  message.mutable_welcome()->clear_lockstep();
  const auto now = std::chrono::duration_cast<std::chrono::milliseconds>(
      std::chrono::system_clock::now().time_since_epoch());
  publication_ = std::make_shared<Publication>(Publication{
      RoomSubjects(welcome.room()), welcome.run(), now.count(), frame_of(message), version});
  // So that the first tick has a delta for them.
  replication_.spectators();
}

void RoomPublisher::publish_tick() {
  if (publisher_->in_step(*publication_)) {
    publisher_->add_delta(publication_,
                          replication_.delta_frames(replication_.spectators().groups, format()));
  }
  keep_up();
}

void RoomPublisher::keep_up() {
  const Clock::time_point now = Clock::now();
  if (now < keyframe_at_ + shortest_keyframe_interval) return;
  if (now < keyframe_at_ + relay_keyframe_interval && publisher_->in_step(*publication_)) return;
  if (!publisher_->takes_keyframe()) return;
  keyframe_at_ = now;
  publisher_->add_keyframe(publication_, freeze());
}

FrozenSnapshot RoomPublisher::freeze() const {
  std::string events;
  for (const std::string& field : replication_.events().fields()) events += field;
  return {format(),
          replication_.spectators().groups.held().groups(),
          {game_.room().tick(), true},
          std::move(events)};
}

void RoomPublisher::publish_end(CloseCode code, const std::string& reason) {
  // A tick that threw has left no whole state.
  publisher_->add_end(publication_,
                      code == CloseCode::failed ? std::nullopt : std::optional(freeze()),
                      close_frame(code, reason));
}

}  // namespace tickwire::detail
