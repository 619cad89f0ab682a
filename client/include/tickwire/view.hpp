#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "tickwire/client.hpp"
#include "tickwire/input.hpp"

namespace tickwire {
namespace detail {
class ViewCore;
}

struct ViewOptions {
  /// Picks further entities to predict, such as the crates near the player. After each tick it is
  /// asked of every entity of the mirror that has a predicted component.
  std::function<bool(ConstEntity)> also_predict;
  /// In this time, about two thirds of a correction are made up for. Zero shows each at once.
  std::chrono::duration<double> smoothing{0.1};
};

/// The world as it is to be drawn now: a read-only registry at its mirror's render time. Entities,
/// tags, relations and events appear when the picture reaches their tick, and numbers glide. What
/// the player controls can be predicted, and is then ahead of all else:
///
///     View view{client, movement};      // `movement` adds the shared systems
///     while (client.poll()) {
///       client.send(read_stick());
///       view.registry().each([](const Pawn& pawn) { draw(pawn); });
///     }
///
/// It changes, and runs its hooks, only as its mirror is polled or moved and as an input is sent.
/// It never changes the mirror, and must not outlive it or be destroyed by one of its own hooks.
class View : public detail::MirrorHooks {
 public:
  /// Of a Client or a Replay, with nothing predicted.
  explicit View(Mirror& mirror);
  /// `shared` adds the systems that the room runs on the player's input. They run here once for
  /// each input that is sent, and again whenever the room turns out to have disagreed. Throws
  /// unless the schema has an `each_tick` command and a `predicted` component.
  View(Client& client, const std::function<void(Systems&)>& shared, ViewOptions options = {});
  View(const View&) = delete;
  View& operator=(const View&) = delete;
  ~View();

  /// The room rewinds the player's next commands to the picture that this last gave.
  const Registry& registry() const;
  /// In ticks. It is the mirror's render time, or a little past the last tick if the next is late.
  double time() const;
  /// The player's own entity, while the picture has it.
  std::optional<ConstEntity> entity() const;

  /// An entity has the room's id here, unless it was predicted before the room made it. Such a one
  /// keeps the id that it began with. These two translate, for ids in events and in commands.
  std::optional<ConstEntity> find(EntityId room_id) const;
  /// The null id for a predicted entity that the room does not have.
  EntityId room_id(EntityId id) const;

  /// Calls `fn(const Event&)` for each event of that type, when the picture reaches its tick.
  template <class Fn>
  Hook on_event(Fn fn) {
    return detail::hook_event(std::move(fn), std::bind_front(&View::add_event_hook, this));
  }
  /// Calls `fn(entity, const T& before, const T& after)` when a rollback has changed the newest
  /// prediction of a T. Rounding to a precision is no correction. Throws unless T is predicted.
  template <class T>
  Hook on_correction(std::function<void(ConstEntity, const T& before, const T& after)> fn) {
    return add_correction_hook(
        detail::stored_type<T>(),
        [fn = std::move(fn)](ConstEntity entity, const void* before, const void* after) {
          fn(entity, *static_cast<const T*>(before), *static_cast<const T*>(after));
        });
  }

 private:
  Hook add_event_hook(const detail::ComponentType& type, std::function<void(const void*)> fn);
  Hook add_correction_hook(const detail::ComponentType& type,
                           std::function<void(ConstEntity, const void*, const void*)> fn);

  Registry registry_;
  std::unique_ptr<detail::ViewCore> core_;
};

}  // namespace tickwire
