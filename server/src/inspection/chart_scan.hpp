#pragma once

#include <optional>
#include <string>

#include "inspection/scan.hpp"

namespace tickwire::detail {

/// Follows one number of one entity. It keeps the least and the most in each stretch of ticks, so
/// that a spike of one tick shows in any recording.
class ChartScan final : public Scan {
 public:
  /// Throws if the inquiry names no component of the game, or has no valid pointer.
  ChartScan(const v1::Inquiry::Chart& chart, Playback& playback);

  void take_tick(const Playback& playback) override;
  void finish(v1::Finding& finding) override;

 private:
  double number_in(const WireState& state, const std::string& value) const;

  EntityId entity_;
  Part part_;
  std::string field_;
  Stretches stretches_;
  v1::Curve curve_;
  // The component as it last was, and the number in it.
  std::optional<std::string> value_;
  double number_ = 0;
};

}  // namespace tickwire::detail
