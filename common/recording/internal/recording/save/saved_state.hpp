#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "recording/save/save_file.hpp"
#include "replication/receive/state_editor.hpp"
#include "tickwire/v1/room.pb.h"

namespace tickwire::detail {

/// A save as a tool sees it, without the game's types. It has the server-only components too.
class SavedState {
 public:
  /// Throws as SaveFile does, and if the save's parts do not agree.
  SavedState(std::string_view bytes, const std::string& source, MemoryLimit limit);

  const WireState& state() const { return editor_.state(); }
  /// Nothing in the save of a bare registry.
  const std::optional<v1::SavedRoom>& room() const { return room_; }
  std::uint64_t tick() const { return room_ ? room_->tick() : 0; }
  /// Before compression, by the name of the type.
  const std::map<std::string, std::uint64_t>& component_bytes() const { return component_bytes_; }

 private:
  SavedState(const SaveFile& file, const std::string& source, MemoryLimit limit);

  void read_room(const std::string& bytes);
  void enter_entities(const v1::Save& save);
  void put_parts(const v1::Save& save);
  EntityId living(std::uint32_t index) const;
  void put(std::uint32_t index, const Part& part, std::string_view value = {});

  StateEditor editor_;
  // The one group, whose slots are the entities' indices.
  Group& group_;
  std::optional<v1::SavedRoom> room_;
  std::map<std::string, std::uint64_t> component_bytes_;
};

}  // namespace tickwire::detail
