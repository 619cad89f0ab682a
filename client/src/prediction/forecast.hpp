#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "client/prediction/input_trail.hpp"
#include "client/session/client_session.hpp"
#include "prediction/reconciler.hpp"
#include "prediction/shadow.hpp"
#include "tickwire/client.hpp"

namespace tickwire::detail {

/// Predicts a step for each input that a client sends, and compares each tick of the room with the
/// step that stands for it. If they differ, it rolls back: it starts from the room's state, and
/// runs the inputs that are still on their way again.
class Forecast {
 public:
  /// A component whose newest prediction a rollback has changed.
  struct Correction {
    EntityId id;
    const LocalType* type;
    const void* before;
    const void* after;
  };
  struct Rollback {
    /// The steps as they had been predicted.
    Reel<Poses> before;
    std::vector<Correction> corrections;
  };

  Forecast(Client& client, TypedMirror& mirror, PictureIds& ids,
           const std::function<void(Systems&)>& add_systems,
           std::function<bool(ConstEntity)> also_predict);
  Forecast(const Forecast&) = delete;
  Forecast& operator=(const Forecast&) = delete;
  ~Forecast() { send_hook_.remove(); }

  const Reel<Poses>& reel() const { return reel_; }
  /// Where on the reel the picture is.
  double time() const;
  TimePoint now() const;
  std::optional<PlayerId> player() const { return client_.player(); }
  /// Whether the last tick has this entity among those to predict.
  bool covers(EntityId picture_id) const { return covered_.contains(picture_id); }

  void note_tick(const ChangeLog& log, bool jumps);
  /// Catches up with the inputs and the ticks. The result lasts until the next call.
  std::optional<Rollback> update(std::exception_ptr& thrown);

 private:
  using Sent = InputTrail<ErasedObject>::Input;

  void note_input(std::uint64_t command, TypeNumber type, std::string_view bytes);
  void predict(const Sent& input, const Sent& previous, bool replayed, std::exception_ptr& thrown);
  Poses room_poses() const;
  bool agree(std::size_t kind, const void* predicted, ErasedObject& actual) const;
  bool reconcile(const Poses* predicted, Poses& actual) const;
  Rollback roll_back(Poses settled, std::exception_ptr& thrown);
  void find_corrections(Rollback& rollback) const;

  Client& client_;
  ClientSession& session_;
  TypedMirror& mirror_;
  const LocalSchema& schema_;
  PictureIds& ids_;
  const LocalType& input_type_;
  Decoder decoder_;
  // The default input, encoded.
  std::string at_rest_;
  std::vector<Reconciler> reconcilers_;
  std::function<bool(ConstEntity)> also_predict_;
  Shadow shadow_;
  Reel<Poses> reel_;
  std::set<EntityId> covered_;

  InputTrail<ErasedObject> inputs_;
  // That of the newest step.
  std::uint64_t tick_ = 0;
  bool has_news_ = true;
  bool must_roll_back_ = true;
  Hook send_hook_;
};

}  // namespace tickwire::detail
