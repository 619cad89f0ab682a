#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "recording/file/recording_records.hpp"
#include "replication/receive/change_log.hpp"
#include "replication/state/wire_state.hpp"
#include "tickwire/client_options.hpp"
#include "tickwire/client_state.hpp"

namespace tickwire::detail {

/// Records the ticks that a client receives, and its commands with their outcomes. The file is made
/// when the first tick arrives. A failure stops only the recording.
class ClientRecorder {
 public:
  /// Throws if the file is sure to be refused. `command_types` are the client's own, if it has any.
  ClientRecorder(const ClientOptions& options, std::optional<WireSchema> command_types);

  void begin_tick() { frames_.clear(); }
  /// The body of a frame of that tick.
  void add_piece(std::string_view frame);
  /// A command that the tick acknowledges.
  void add_command(std::uint64_t sequence, TypeNumber type, const std::string& value);
  /// The tick is the first after a rollback.
  void add_rollback(const Rollback& rollback);
  void end_tick(const v1::Welcome& welcome, const WireState& state, const ChangeLog& log,
                EntityId me, std::uint64_t acked);
  void finish(CloseCode code, std::string_view reason);
  std::optional<std::string> error() const;

 private:
  void open(const v1::Welcome& welcome);
  std::string take_inputs(const ChangeLog& log, std::uint32_t player);
  std::string before_snapshot(std::uint32_t player, EntityId me, std::uint64_t acked);

  std::string path_;
  std::string name_;
  bool overwrite_;
  std::optional<WireSchema> command_types_;
  std::unique_ptr<RecordingWriter> file_;
  std::optional<std::string> error_;
  std::string schema_;
  double tick_rate_ = 0;
  std::string frames_;
  v1::Record inputs_;
  v1::Record history_;
  std::uint64_t keyframe_tick_ = 0;
  bool complete_ = false;
};

}  // namespace tickwire::detail
