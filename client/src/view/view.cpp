#include "tickwire/view.hpp"

#include <array>

#include "prediction/overlay.hpp"
#include "view/backlog.hpp"
#include "view/moment_reader.hpp"

namespace tickwire {
namespace detail {

/// Joins the parts of a View: each tick becomes a moment of the backlog, and each frame draws the
/// backlog and then the prediction.
class ViewCore {
 public:
  ViewCore(Mirror& source, Registry& registry)
      : mirror(source.typed()), picture(registry), backlog(picture, mirror.local()) {
    if (mirror.is_changing()) {
      throw Error("a view cannot be made while its mirror applies a tick; on_tick is a good place");
    }
    backlog.add(reader_.whole_mirror());
    draw(FrameCause::poll);
    hooks_ = {mirror.changing_hooks().add([this](const ChangeLog& log) { reader_.begin(log); }),
              mirror.changed_hooks().add([this](const ChangeLog& log) { add_tick(log); }),
              mirror.frame_hooks().add([this](FrameCause cause) { draw(cause); })};
  }
  ViewCore(const ViewCore&) = delete;
  ViewCore& operator=(const ViewCore&) = delete;
  ~ViewCore() {
    for (Hook& hook : hooks_) hook.remove();
  }

  /// The game is reading the picture.
  void look() const {
    if (mirror.picture_clock().look_at) mirror.picture_clock().look_at(time);
  }

  TypedMirror& mirror;
  PictureIds ids;
  Picture picture;
  Backlog backlog;
  std::optional<Overlay> overlay;
  double time = 0;

 private:
  // One call can apply any number of ticks, as when a replay runs a thousand times as fast.
  static constexpr std::size_t most_waiting_ticks = 512;

  void add_tick(const ChangeLog& log) {
    Moment moment = reader_.end(log, overlay ? overlay->player() : std::nullopt);
    if (overlay) overlay->note_tick(log, moment);
    backlog.add(std::move(moment));
    if (backlog.waiting() < most_waiting_ticks) return;
    drawing_ = true;
    backlog.draw(static_cast<double>(backlog.shown_tick() + log.tick) / 2);
    drawing_ = false;
  }

  void draw(FrameCause cause) {
    // A hook of the view's may send an input, which the next frame then shows.
    if (std::exchange(drawing_, true)) return;
    const std::shared_ptr<void> done(nullptr, [this](void*) { drawing_ = false; });
    if (cause == FrameCause::poll) time = mirror.picture_clock().time();
    if (overlay) overlay->begin_frame();
    backlog.draw(time);
    if (backlog.waiting() == 0 && mirror.picture_clock().has_ended()) backlog.finish();
    if (overlay) overlay->end_frame(backlog.shown_tick());
    ids.sweep(picture.registry(), backlog.shown_tick());
    if (picture.thrown()) std::rethrow_exception(std::exchange(picture.thrown(), {}));
  }

  MomentReader reader_{mirror, ids};
  bool drawing_ = false;
  std::array<Hook, 3> hooks_;
};

}  // namespace detail

using detail::TypeKind;

View::View(Mirror& mirror)
    : MirrorHooks(registry_), core_(std::make_unique<detail::ViewCore>(mirror, registry_)) {}

View::View(Client& client, const std::function<void(Systems&)>& shared, ViewOptions options)
    : View(client) {
  core_->overlay.emplace(client, core_->mirror, core_->ids, core_->picture, shared,
                         std::move(options));
}

View::~View() = default;

const Registry& View::registry() const {
  core_->look();
  return registry_;
}

double View::time() const { return core_->time; }
std::optional<ConstEntity> View::entity() const { return find(core_->mirror.me()); }
EntityId View::room_id(EntityId id) const { return core_->ids.room_id(id); }

std::optional<ConstEntity> View::find(EntityId room_id) const {
  return registry().find(core_->ids.of(room_id));
}

Hook View::add_event_hook(const detail::ComponentType& type, std::function<void(const void*)> fn) {
  const detail::LocalType& event = core_->mirror.local().require(TypeKind::event, type);
  return core_->backlog.event_hooks(event).add(std::move(fn));
}

Hook View::add_correction_hook(const detail::ComponentType& type,
                               std::function<void(ConstEntity, const void*, const void*)> fn) {
  const detail::LocalType* wanted = &core_->mirror.local().require(TypeKind::component, type);
  if (!core_->overlay || !wanted->predicted) {
    throw Error("this view does not predict " + std::string(type.name) +
                ", so it never corrects it");
  }
  return core_->overlay->correction_hooks().add(
      [wanted, fn = std::move(fn)](const detail::LocalType* corrected, ConstEntity entity,
                                   const void* before, const void* after) {
        if (corrected == wanted) fn(entity, before, after);
      });
}

}  // namespace tickwire
