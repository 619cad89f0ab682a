// Saving and loading in steps, so that a room does only the quick ones on the tick's thread.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "schema/wire/memory_meter.hpp"

namespace tickwire {
class Registry;
class Schema;
namespace v1 {
class Save;
}
}  // namespace tickwire

namespace tickwire::detail {

class WireSchema;

/// A copy of a registry. It is immutable and independent of its arguments, so any thread can
/// encode or write it.
class CapturedSave {
 public:
  /// `room` is opaque. Throws, naming them, if the registry holds types that are neither in the
  /// schema nor transient.
  CapturedSave(const Registry& registry, const Schema& schema, std::string room = {});

  /// The bytes of a save file. Equal registries give equal bytes.
  std::string encode() const;
  /// Does what save_registry does.
  void write(const std::filesystem::path& path) const;

 private:
  struct Contents;
  std::shared_ptr<const Contents> contents_;
};

/// A save that is known to be whole. Immutable, and cheap to copy. Every error begins with
/// `source`.
class SaveFile {
 public:
  SaveFile(std::string_view bytes, std::string_view source, MemoryLimit limit = {});

  /// What was given to CapturedSave.
  const std::string& room() const;
  /// Its parts have not been checked against each other.
  const v1::Save& message() const;
  const WireSchema& schema() const;
  /// Does what load_registry does. The registry keeps its hooks.
  std::vector<std::string> restore(Registry& registry, const Schema& schema) const;

 private:
  struct Contents;
  std::shared_ptr<const Contents> contents_;
};

}  // namespace tickwire::detail
