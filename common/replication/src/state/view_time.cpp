#include "replication/state/view_time.hpp"

#include <cmath>

#include "replication/state/sampling.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {

ViewTime ViewTime::from_proto(const v1::ViewTime& proto) {
  return {proto.tick(), std::clamp(proto.stride(), 1U, longest_stride),
          std::isfinite(proto.behind()) ? proto.behind() : 0, proto.later()};
}

void ViewTime::to_proto(v1::ViewTime& proto) const {
  proto.set_tick(tick);
  proto.set_stride(stride > 1 ? stride : 0);
  proto.set_behind(behind);
  proto.set_later(later);
}

ViewTime ViewTime::within(std::uint64_t first, std::uint64_t last, double tick_rate) const {
  if (tick <= last && shown_tick() >= first && behind <= static_cast<float>(stride)) {
    return {tick, stride, std::max(behind, static_cast<float>(-longest_extrapolation(tick_rate))),
            later};
  }
  if (time() >= static_cast<double>(last)) return {last};
  if (time() <= static_cast<double>(first)) return {first, 1, 0, UINT32_MAX};
  const double next = std::ceil(time());
  return {static_cast<std::uint64_t>(next), 1, static_cast<float>(next - time()), UINT32_MAX};
}

}  // namespace tickwire::detail
