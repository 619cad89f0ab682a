#include "tickwire/registry.hpp"

#include "storage/storage.hpp"

namespace tickwire {

using detail::Storage;

Registry::Registry() : core_(new Storage) { core_->registry_ = this; }

Registry::Registry(Registry&& other) noexcept : core_(other.core_) {
  if (core_ != nullptr && Storage::of(*core_).pin().refuses_move()) {
    core_ = new Storage;  // NOLINT(bugprone-unhandled-exception-at-new)
  } else {
    other.core_ = nullptr;
  }
  if (core_ != nullptr) core_->registry_ = this;
}

Registry& Registry::operator=(Registry&& other) noexcept(false) {
  if (this == &other) return *this;
  if (other.core_ != nullptr) Storage::of(*other.core_).pin().require_loose("move from");
  if (core_ != nullptr) {
    Storage::of(*core_).pin().require_loose("assign to");
    Storage::of(*core_).require_no_pass("assign to the registry");
  }
  Registry old(std::move(other));
  std::swap(core_, old.core_);
  if (core_ != nullptr) core_->registry_ = this;
  return *this;
}

Registry::~Registry() { delete static_cast<Storage*>(core_); }

EntityId Registry::make(const Key* uid, std::span<const detail::Incoming> components) {
  core_->require_writable();
  return Storage::of(*core_).create(uid, components);
}

EntityId Registry::id_of(const Key& uid) const { return Storage::of(*core_).find_uid(uid); }

Entity Registry::operator[](const Key& uid) {
  const EntityId id = id_of(uid);
  return {*core_, id ? id : make(&uid, {})};
}

ConstEntity Registry::operator[](const Key& uid) const {
  if (const EntityId id = id_of(uid)) return {*core_, id};
  throw Error("no entity has the uid " + uid.to_string() + "; use find(uid) if it may be missing");
}

std::size_t Registry::size() const { return Storage::of(*core_).size(); }

void Registry::set_threads(std::size_t threads) {
  core_->require_writable();
  Storage::of(*core_).workers().set_threads(threads);
}

void Registry::cascade(const Key& relation) {
  core_->require_writable();
  Storage::of(*core_).label(detail::EdgeKind::relation, nullptr, relation).cascades = true;
}

}  // namespace tickwire
