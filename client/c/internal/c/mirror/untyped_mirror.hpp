#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "c/columns/mirror_column.hpp"
#include "c/mirror/entity_index.hpp"
#include "c/mirror/notice_queue.hpp"
#include "c/values/value_tree.hpp"

namespace tickwire::detail {
class UntypedMirror;
}

struct tw_column {
  tickwire::detail::UntypedMirror& mirror;
  tickwire::detail::MirrorColumn column;
};

namespace tickwire::detail {

/// What a tw_mirror is, whether its ticks come from a server or from a file: the state, its
/// notices and its columns. A derived class gets the ticks, and gives each to `show`.
class UntypedMirror {
 public:
  /// How many ticks a call is to apply.
  enum class Reach : std::uint8_t { all_due, next };
  /// What the texts of a tw_info point to.
  struct Texts {
    std::string close_text, close_cause, room_name, transport, secret, problems;
  };

  UntypedMirror();
  UntypedMirror(const UntypedMirror&) = delete;
  UntypedMirror& operator=(const UntypedMirror&) = delete;
  virtual ~UntypedMirror() = default;

  /// Each of these is the C function of its name.
  virtual tw_status poll(Reach reach, double seconds) = 0;
  virtual tw_status advance(double seconds) = 0;
  virtual void seek(std::uint64_t tick) = 0;
  virtual void pause(bool paused) = 0;
  virtual void set_speed(double speed) = 0;
  void get_info(tw_info& info);
  /// The caller draws at the render time.
  virtual void look() {}

  /// Throws TW_NOT_READY unless it holds a whole tick.
  const WireState& state() const;
  const EntityIndex& index() const { return index_; }
  NoticeQueue& notices() { return notices_; }
  void watch(const std::string& type);
  /// Frees the last value that was given to the caller, to build the next.
  ValueTree& new_value();

  tw_column& open_column(std::string component, RowLayout layout, bool smooth);
  void close_column(const tw_column& column);

  /// Set while a call of the C library is at work on it, which no other may enter.
  std::atomic<bool> is_busy = false;
  /// The thread on which that call is running a predictor, which may read it.
  std::atomic<std::thread::id> predicting_thread;

 protected:
  /// Null unless it holds a whole tick.
  virtual const WireState* whole_state() const = 0;
  /// Fills in what only it knows.
  virtual void describe(tw_info& info, Texts& texts) const = 0;

  Standpoint& standpoint() { return standpoint_; }
  const Standpoint& standpoint() const { return standpoint_; }
  /// Whether anything reads the columns of a ChangeLog.
  bool needs_changed_numbers() const;
  /// Throws if the tick makes no sense.
  void show(const ShownTick& tick);
  /// Ends a call that may have applied ticks. Throws if a name that is watched was found wrong.
  tw_status end_move(double render_time, bool has_ended);

 private:
  /// What the last value and the last tw_info point to.
  struct Given {
    ValueTree value;
    Texts texts;
  };

  Given& given() {
    return predicting_thread.load() == std::thread::id() ? to_caller_ : to_predictor_;
  }

  Standpoint standpoint_;
  std::uint32_t stride_ = 1;
  std::optional<WireSchema> schema_;
  bool has_moved_ = false;
  // A tick was only partly taken in, so the index is not that of the state.
  bool is_torn_ = false;
  EntityIndex index_;
  NoticeQueue notices_;
  std::vector<std::unique_ptr<tw_column>> columns_;
  // Apart, since a predictor runs inside calls that leave the caller its value.
  Given to_caller_;
  Given to_predictor_;
};

/// A tw_mirror is only a name for one of these.
inline tw_mirror* handle_of(UntypedMirror* mirror) { return reinterpret_cast<tw_mirror*>(mirror); }
inline UntypedMirror* mirror_of(tw_mirror* handle) {
  return reinterpret_cast<UntypedMirror*>(handle);
}

}  // namespace tickwire::detail
