#pragma once

#include <exception>
#include <optional>
#include <string_view>
#include <vector>

#include "replication/receive/change_log.hpp"
#include "replication/state/wire_state.hpp"
#include "schema/typed/decoder.hpp"
#include "schema/typed/erased_object.hpp"
#include "schema/typed/registry_meter.hpp"
#include "tickwire/detail/access.hpp"

namespace tickwire::detail {

/// Keeps a registry of the game's own types equal to a WireState, a whole tick at a time.
///
/// Removal hooks run first, on the intact old state. The tick is then applied in silence, and all
/// other hooks run. Each call returns the first exception that a hook threw, for the caller to
/// rethrow once it has finished the tick.
class Projection {
 public:
  /// Throws, naming the field, if a type of `remote` clashes with the local one of its name.
  Projection(Registry& registry, const WireSchema& remote, const LocalSchema& local,
             MemoryLimit limit = {});

  /// The first half of a tick. `apply` must follow.
  [[nodiscard]] std::exception_ptr remove(const ChangeLog& log);
  /// `state` is as `log` left it. Throws if a value does not fit its local type, or the
  /// registry the memory limit.
  [[nodiscard]] std::exception_ptr apply(const WireState& state, const ChangeLog& log);
  /// Removes every entity, for a history that is about to be replaced.
  [[nodiscard]] std::exception_ptr clear();

  /// How a remote type is read, and its local type. Null if the game does not know it.
  struct Reading {
    Decoder decoder;
    const LocalType* type;
    ErasedObject scratch;
    Pool* unnamed_pool;
  };
  Reading* reading(TypeNumber remote_type) {
    return readings_[remote_type] ? &*readings_[remote_type] : nullptr;
  }

 private:
  template <class Step>
  void guarded(const Step& step);
  void remove_entities(std::span<const ChangeLog::Removed> removed);
  void strip_global();
  void set_part(EntityId id, const Part& part, std::string_view value);
  void remove_part(EntityId id, const Part& part);
  void write_column(const ChangeLog& log, const ChangeLog::Column& column, std::size_t lanes);
  void hold(std::size_t bytes);
  Pool& pool_of(const Reading& reading, const Key& name);

  Registry& registry_;
  LocalSchema local_;
  RegistryMeter meter_;
  // Within a tick: the bytes of the old values that deferred hooks may be holding.
  std::size_t held_ = 0;
  // By remote type.
  std::vector<std::optional<Reading>> readings_;
  std::vector<void*> objects_;
  std::exception_ptr thrown_;
};

}  // namespace tickwire::detail
