#pragma once

#include <array>
#include <exception>
#include <memory>
#include <vector>

#include "tickwire/hooks.hpp"

namespace tickwire::detail {

class Storage;

/// One hook. `owner` is null once it is removed.
struct RegistryHook final : HookEntry {
  void remove() override;

  Storage* owner = nullptr;
  HookKind kind = HookKind::create;
  HookScope scope = HookScope::own;
  /// The pool of a change hook.
  Pool* pool = nullptr;
  /// The only tag to report, if it is not empty.
  Key key;
  std::unique_ptr<HookFunction> function;
};

/// The hooks of a registry. They can be added and removed while others run.
class HookTable {
 public:
  HookTable() = default;
  HookTable(const HookTable&) = delete;
  HookTable& operator=(const HookTable&) = delete;
  ~HookTable();

  bool any(HookKind kind) const { return (kinds_ & bit(kind)) != 0; }
  /// Whether destroying an entity can run a hook.
  bool any_on_removal() const { return (kinds_ & ~bit(HookKind::create)) != 0; }
  Hook add(std::shared_ptr<RegistryHook> entry);
  void remove(RegistryHook& entry);
  /// Runs every hook that applies, and keeps the first exception in `failure`.
  void fire(HookKind kind, const Pool* pool, const HookEvent& event, std::exception_ptr& failure);

 private:
  static unsigned bit(HookKind kind) { return 1U << static_cast<unsigned>(kind); }
  void drop_removed();

  std::array<std::vector<std::shared_ptr<RegistryHook>>, 5> lists_;
  unsigned kinds_ = 0;
  int firing_ = 0;
  bool has_removed_ = false;
};

}  // namespace tickwire::detail
