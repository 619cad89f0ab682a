#include "schema/wire/lane_blend.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cmath>
#include <numeric>

namespace tickwire::detail {
namespace {

/// Works on the distance between the two, so that no 64-bit value loses digits or overflows.
std::int64_t blend_integers(std::int64_t a, std::int64_t b, bool is_unsigned, double t) {
  const auto from = static_cast<std::uint64_t>(a);
  const auto to = static_cast<std::uint64_t>(b);
  const bool rising = is_unsigned ? from < to : a < b;
  const std::uint64_t distance = rising ? to - from : from - to;
  const double wanted = std::round(static_cast<double>(distance) * t);
  const std::uint64_t moved =
      wanted < static_cast<double>(distance) ? static_cast<std::uint64_t>(wanted) : distance;
  return static_cast<std::int64_t>(rising ? from + moved : from - moved);
}

/// Moves `from` along the shorter arc, at a steady rate.
void slerp(std::span<double> from, std::span<const double> to, double t) {
  const double dot = std::inner_product(from.begin(), from.end(), to.begin(), 0.0);
  const double arc = std::acos(std::min(std::abs(dot), 1.0));
  const auto weight = [&](double part) {
    return arc < 1e-6 ? part : std::sin(part * arc) / std::sin(arc);
  };
  for (std::size_t i = 0; i < from.size(); ++i) {
    from[i] = weight(1 - t) * from[i] + (dot < 0 ? -weight(t) : weight(t)) * to[i];
  }
}

auto numbers_under(const Motion& motion, const WireType& type, const std::int64_t* row) {
  boost::container::small_vector<double, 4> numbers;
  for (std::uint32_t i = motion.first_lane; i < motion.first_lane + motion.lanes; ++i) {
    const ValueKind kind = type.lanes[i].kind;
    if (is_real(kind) || is_integer(kind)) numbers.push_back(Scalar{kind, {}}.to_double(row[i]));
  }
  return numbers;
}

using LaneNumbers = boost::container::small_vector<double, 16>;

LaneNumbers numbers_in(const WireType& type, const std::int64_t* row) {
  LaneNumbers numbers;
  for (const Lane& lane : type.lanes) {
    const bool counts = is_real(lane.kind) || is_integer(lane.kind);
    numbers.push_back(counts ? Scalar{lane.kind, {}}.to_double(row[numbers.size()]) : 0);
  }
  return numbers;
}

std::span<double> part_under(const Motion& motion, LaneNumbers& numbers) {
  return {numbers.data() + motion.first_lane, motion.lanes};
}

}  // namespace

std::int64_t blend_lane(ValueKind kind, std::int64_t from, std::int64_t to, double t) {
  if (is_integer(kind)) return blend_integers(from, to, kind == ValueKind::uint64, t);
  if (!is_real(kind) || from == to) return from;
  const Scalar exact{kind, {}};
  const double first = exact.to_double(from);
  const double last = exact.to_double(to);
  if (!std::isfinite(first) || !std::isfinite(last)) return from;
  return exact.from_real(std::lerp(first, last, t));
}

bool is_jump(std::span<const double> from, std::span<const double> to, double most, double ticks) {
  double squares = 0;
  for (std::size_t i = 0; i < from.size(); ++i) squares += (to[i] - from[i]) * (to[i] - from[i]);
  return std::sqrt(squares) > most * ticks;
}

bool turn_towards(MotionKind kind, double full_turn, std::span<double> from,
                  std::span<const double> to, double t) {
  if (std::ranges::equal(from, to)) return false;
  if (kind == MotionKind::angle) {
    from[0] += t * std::remainder(to[0] - from[0], full_turn);
  } else {
    slerp(from, to, t);
  }
  return std::ranges::all_of(from, [](double real) { return std::isfinite(real); });
}

void take_short_way(MotionKind kind, double full_turn, std::span<const double> from,
                    std::span<double> to) {
  if (kind == MotionKind::angle) {
    to[0] = from[0] + std::remainder(to[0] - from[0], full_turn);
  } else if (std::inner_product(to.begin(), to.end(), from.begin(), 0.0) < 0) {
    for (double& real : to) real = -real;
  }
}

void normalize(std::span<double> quaternion) {
  const double length =
      std::sqrt(std::inner_product(quaternion.begin(), quaternion.end(), quaternion.begin(), 0.0));
  for (double& real : quaternion) real = length > 0 ? real / length : real;
}

void add_way_between(const WireType& type, const std::int64_t* from, const std::int64_t* to,
                     std::span<double> way) {
  LaneNumbers start = numbers_in(type, from);
  LaneNumbers end = numbers_in(type, to);
  const auto snaps = [&](const Motion& motion) {
    return motion.kind == MotionKind::snap &&
           is_jump(part_under(motion, start), part_under(motion, end), motion.amount, 1);
  };
  if (std::ranges::any_of(type.motions, snaps)) return;
  for (const Motion& motion : type.motions) {
    if (motion.kind == MotionKind::snap) continue;
    take_short_way(motion.kind, motion.amount, part_under(motion, start), part_under(motion, end));
  }
  for (std::size_t i = 0; i < way.size(); ++i) {
    if (is_real(type.lanes[i].kind) && std::isfinite(end[i] - start[i]))
      way[i] += end[i] - start[i];
  }
}

void displace_lanes(const WireType& type, std::span<const double> way, std::int64_t* row) {
  LaneNumbers numbers = numbers_in(type, row);
  for (std::size_t i = 0; i < way.size(); ++i) numbers[i] += way[i];
  for (const Motion& motion : type.motions) {
    if (motion.kind == MotionKind::quaternion) normalize(part_under(motion, numbers));
  }
  for (std::size_t i = 0; i < way.size(); ++i) {
    const ValueKind kind = type.lanes[i].kind;
    if (is_real(kind)) row[i] = Scalar{kind, {}}.from_real(numbers[i]);
  }
}

void blend_lanes(const WireType& type, const std::int64_t* from, const std::int64_t* to, double t,
                 double ticks, std::int64_t* out) {
  for (std::size_t i = 0; i < type.lanes.size(); ++i) {
    out[i] = blend_lane(type.lanes[i].kind, from[i], to[i], t);
  }
  for (const Motion& motion : type.motions) {
    auto start = numbers_under(motion, type, from);
    const auto end = numbers_under(motion, type, to);
    const std::span first(start.data(), start.size());
    const std::span last(end.data(), end.size());
    if (motion.kind == MotionKind::snap) {
      if (!is_jump(first, last, motion.amount, ticks)) continue;
      std::copy_n(from, type.lanes.size(), out);
      return;
    }
    if (!turn_towards(motion.kind, motion.amount, first, last, t)) continue;
    for (std::size_t i = 0, lane = motion.first_lane; i < first.size(); ++i, ++lane) {
      out[lane] = Scalar{type.lanes[lane].kind, {}}.from_real(first[i]);
    }
  }
}

}  // namespace tickwire::detail
