#pragma once

#include <memory>
#include <string>

#include "c/mirror/untyped_mirror.hpp"
#include "client/prediction/input_trail.hpp"
#include "client/session/client_session.hpp"

namespace tickwire::detail {

class RowForecast;

/// Throws if one is wrong. `given` can be null.
ClientSessionOptions session_options(const tw_options* given);

/// The mirror of a room on a server.
class LiveMirror : public UntypedMirror {
 public:
  LiveMirror(std::unique_ptr<ClientTransport> transport, ClientSessionOptions options);
  ~LiveMirror() override;

  ClientSession& session() { return session_; }
  bool is_closed() const { return session_.state() == ClientState::closed; }
  /// Applies what has arrived, and keeps the earlier notices. Returns whether anything happened.
  bool catch_up(Reach reach);
  /// Ends a series of those.
  tw_status end_poll();
  /// The schema that commands are encoded with. Throws before the first tick.
  const WireSchema& commands() const;
  /// Both return the command's number, or 0 if it is closed.
  std::uint64_t send(std::string_view command, const tw_value& value);
  std::uint64_t send(TypeNumber type, std::string bytes);
  /// As tw_predict.
  void predict(const tw_prediction* prediction);

  tw_status poll(Reach reach, double seconds) override;
  tw_status advance(double seconds) override;
  void seek(std::uint64_t tick) override { session_.steer({.seek = tick}); }
  void pause(bool paused) override { session_.steer({.paused = paused}); }
  void set_speed(double speed) override;
  void look() override { session_.look_at(standpoint().render_time); }

 private:
  const WireState* whole_state() const override;
  void describe(tw_info& info, Texts& texts) const override;
  void take(const Arrival& arrival);
  void update_forecast();
  void end_forecast();

  ClientSession session_;
  // The inputs' bytes. It is always kept, so that a prediction can begin in mid-play.
  InputTrail<std::string> inputs_{0, {}};
  std::unique_ptr<RowForecast> forecast_;
  std::uint64_t shown_ticks_ = 0;
  ClientState reported_ = ClientState::connecting;
};

}  // namespace tickwire::detail
