#include "session/client_recorder.hpp"

#include <algorithm>
#include <filesystem>

#include "platform/utf8_path.hpp"
#include "replication/codec/framing.hpp"
#include "schema/wire/proto_output.hpp"

namespace tickwire::detail {

ClientRecorder::ClientRecorder(const ClientOptions& options,
                               std::optional<WireSchema> command_types)
    : path_(options.record),
      name_(options.name),
      overwrite_(options.overwrite),
      command_types_(std::move(command_types)) {
  namespace fs = std::filesystem;
  const fs::path file = path_from_utf8(path_);
  std::error_code error;
  if (!overwrite_ && fs::exists(fs::symlink_status(file, error))) {
    throw Error(path_ + ": the file exists; choose another name, or ask to overwrite it");
  }
  if (!fs::is_directory(fs::absolute(file).parent_path(), error)) {
    throw Error(path_ + ": cannot record there, because its folder does not exist");
  }
}

void ClientRecorder::add_piece(std::string_view frame) {
  put_varint(frames_, frame.size());
  frames_ += frame;
}

void ClientRecorder::add_command(std::uint64_t sequence, TypeNumber type,
                                 const std::string& value) {
  v1::Command& command = *inputs_.mutable_inputs()->add_inputs()->mutable_command();
  command.set_sequence(sequence);
  command.mutable_value()->set_type(type);
  command.mutable_value()->set_value(value);
}

void ClientRecorder::add_rollback(const Rollback& rollback) {
  v1::History& history = *history_.mutable_history();
  history.set_number(history.number() + 1);
  history.mutable_lost_commands()->Add(rollback.lost_commands.begin(),
                                       rollback.lost_commands.end());
}

std::string ClientRecorder::before_snapshot(std::uint32_t player, EntityId me,
                                            std::uint64_t acked) {
  std::string records;
  if (history_.has_history()) {
    records = frame_of(history_);
    history_.mutable_history()->clear_lost_commands();
  }
  if (player == 0) return records;
  v1::Record record;
  v1::View& view = *record.mutable_views()->add_views();
  view.set_player(player);
  view.set_name(name_);
  view.set_me(me.value());
  view.set_acked(acked);
  return records + frame_of(record);
}

void ClientRecorder::open(const v1::Welcome& welcome) {
  v1::RecordingHeader header = new_recording_header();
  header.set_simulation(welcome.schema().game());
  if (command_types_) command_types_->to_proto(*header.mutable_command_types());
  schema_ = welcome.schema().SerializeAsString();
  tick_rate_ = welcome.tick_rate();
  file_ =
      std::make_unique<RecordingWriter>(path_from_utf8(path_), recording_preamble(header, welcome),
                                        recording_options(welcome.tick_rate(), overwrite_));
}

std::string ClientRecorder::take_inputs(const ChangeLog& log, std::uint32_t player) {
  if (!inputs_.has_inputs()) return {};
  inputs_.mutable_inputs()->set_tick(log.tick);
  for (v1::Input& input : *inputs_.mutable_inputs()->mutable_inputs()) {
    input.set_player(player);
    const auto rejection = std::ranges::find(log.rejected, input.command().sequence(),
                                             &ChangeLog::Rejection::sequence);
    if (rejection != log.rejected.end()) input.set_rejection(rejection->reason);
  }
  return frame_of(std::exchange(inputs_, {}));
}

void ClientRecorder::end_tick(const v1::Welcome& welcome, const WireState& state,
                              const ChangeLog& log, EntityId me, std::uint64_t acked) {
  if (file_ && std::exchange(tick_rate_, welcome.tick_rate()) != welcome.tick_rate()) {
    history_.mutable_history()->set_tick_rate(tick_rate_);
  }
  std::string records = take_inputs(log, welcome.player());
  if (log.snapshot) records += before_snapshot(welcome.player(), me, acked);
  records += std::exchange(frames_, {});
  if (error_) return;
  try {
    if (!file_) open(welcome);
    if (log.snapshot && welcome.schema().SerializeAsString() != schema_) {
      throw Error(path_ + ": the recording ends here, because the game's schema has changed");
    }
  } catch (const Error& error) {
    error_ = error.what();
    return;
  }
  if (log.snapshot) {
    keyframe_tick_ = log.tick;
    complete_ = log.complete;
    const std::size_t weight = records.size();
    file_->keyframe(log.tick, KeyframeUse::needed, weight,
                    [records = std::move(records)](const auto& sink) { sink(records); });
    return;
  }
  file_->append(log.tick, std::move(records));
  if (log.tick - keyframe_tick_ < keyframe_interval(welcome.tick_rate())) return;
  keyframe_tick_ = log.tick;
  write_keyframe(*file_, log.tick, KeyframeUse::skippable,
                 before_snapshot(welcome.player(), me, acked),
                 FrozenSnapshot(Format::compact, with_own_numbers(state.groups()),
                                {log.tick, complete_, true}));
}

void ClientRecorder::finish(CloseCode code, std::string_view reason) {
  if (file_) file_->finish(close_record(code, reason));
}

std::optional<std::string> ClientRecorder::error() const {
  return error_ || !file_ ? error_ : file_->error();
}

}  // namespace tickwire::detail
