// The part of a client's session that steers a served recording.
#include "client_session.hpp"
#include "playback_speed.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {

void ClientSession::steer(const Steering& steering) {
  if (steering.paused) steering_.paused = steering.paused;
  if (steering.seek) steering_.seek = steering.seek;
  if (steering.speed) steering_.speed = steering.speed;
  send_steering();
}

void ClientSession::write_steering(v1::PlaybackControl& control, bool resumes) const {
  if (steering_.paused) control.set_paused(*steering_.paused);
  if (steering_.speed) control.set_speed(*steering_.speed);
  if (const auto tick = steering_.seek || !resumes ? steering_.seek : tick_)
    control.set_seek(*tick);
}

void ClientSession::send_steering() {
  if (!welcomed_ || !welcome_->has_playback()) return;
  const double speed = steering_.speed.value_or(welcome_->playback().speed());
  if (speed >= slowest_playback && speed <= fastest_playback) {
    clock_.set_tick_rate(welcome_->tick_rate() * speed);
  }
  v1::ClientMessage message;
  write_steering(*message.mutable_playback(), false);
  steering_.seek.reset();
  if (message.playback().ByteSizeLong() != 0) send(message);
}

}  // namespace tickwire::detail
