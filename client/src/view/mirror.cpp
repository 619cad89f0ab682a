#include "tickwire/mirror.hpp"

#include "view/typed_mirror.hpp"

namespace tickwire {

Mirror::Mirror(const Schema& schema)
    : MirrorHooks(registry_), typed_(std::make_unique<detail::TypedMirror>(registry_, schema)) {}

Mirror::~Mirror() = default;

std::uint64_t Mirror::tick() const { return typed_->tick(); }
std::uint32_t Mirror::stride() const { return typed_->stride(); }
std::uint64_t Mirror::event_tick() const { return typed_->event_tick(); }
double Mirror::tick_rate() const { return typed_->tick_rate(); }

void Mirror::require_replicated(const detail::ComponentType& type, const Key& name) const {
  if (!typed_->local().server_only(type, name)) return;
  throw Error("a mirror never has the component " + std::string(type.name) +
              (name.empty() ? "" : " named " + name.to_string()) +
              ", which is server-only or not in the schema");
}

Hook Mirror::add_event_hook(const detail::ComponentType& type,
                            std::function<void(const void*)> fn) {
  return typed_->event_hooks(type).add(std::move(fn));
}

Hook Mirror::on_tick(std::function<void()> fn) { return typed_->tick_hooks().add(std::move(fn)); }

Hook Mirror::on_skip(std::function<void(std::uint64_t, std::uint64_t)> fn) {
  return typed_->skip_hooks().add(std::move(fn));
}

}  // namespace tickwire
