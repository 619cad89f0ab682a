#pragma once

#include <filesystem>

#include "c/mirror/untyped_mirror.hpp"
#include "client/view/replay_driver.hpp"

namespace tickwire::detail {

/// The mirror of a recording in a file.
class RecordedMirror final : public UntypedMirror {
 public:
  RecordedMirror(const std::filesystem::path& file, const ReplayOptions& options);

  tw_status poll(Reach reach, double seconds) override;
  tw_status advance(double seconds) override;
  void seek(std::uint64_t tick) override;
  void pause(bool paused) override { driver_.pause(paused); }
  void set_speed(double speed) override { driver_.set_speed(speed); }

 private:
  const WireState* whole_state() const override;
  void describe(tw_info& info, Texts& texts) const override;
  void take();
  tw_status end_frame() { return end_move(driver_.render_time(), driver_.ended()); }

  ReplayDriver driver_;
};

}  // namespace tickwire::detail
