#include "inspection/chart_scan.hpp"

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "platform/read_real.hpp"
#include "schema/json/json_text.hpp"
#include "schema/wire/key_codec.hpp"

namespace tickwire::detail {
namespace {

constexpr std::size_t charted_stretches = 600;
constexpr double no_number = std::numeric_limits<double>::quiet_NaN();

Part charted_part(const v1::Inquiry::Chart& chart, const WireSchema& schema) {
  auto [type, name] = parse_component_label(chart.component());
  return {schema.require(TypeKind::component, type), std::move(name), EntityId(chart.target())};
}

std::string checked_pointer(const std::string& text) try {
  return nlohmann::json::json_pointer(text).to_string();
} catch (const nlohmann::json::exception&) {
  throw Error("the field " + quote(text) + " is not a JSON Pointer, such as /x");
}

}  // namespace

ChartScan::ChartScan(const v1::Inquiry::Chart& chart, Playback& playback)
    : entity_(chart.entity()),
      part_(charted_part(chart, playback.file().schema())),
      field_(checked_pointer(chart.field())),
      stretches_(playback.range(), charted_stretches) {
  curve_.mutable_lows()->Resize(static_cast<int>(stretches_.count()), no_number);
  *curve_.mutable_highs() = curve_.lows();
}

void ChartScan::take_tick(const Playback& playback) {
  const WireState& state = playback.state();
  if (!state.has(entity_, part_) || (part_.target && !state.shows(part_.target))) return;
  if (std::optional<std::string> value = state.value(entity_, part_); value && value != value_) {
    number_ = number_in(state, *value);
    value_ = std::move(value);
  }
  if (!std::isfinite(number_)) return;
  const std::uint64_t tick = playback.tick();
  const auto last = static_cast<int>(stretches_.of(tick));
  for (auto at = static_cast<int>(stretches_.of(tick + 1 - playback.changes().stride)); at <= last;
       ++at) {
    curve_.set_lows(at, std::fmin(curve_.lows(at), number_));
    curve_.set_highs(at, std::fmax(curve_.highs(at), number_));
  }
}

double ChartScan::number_in(const WireState& state, const std::string& value) const try {
  std::string text;
  state.schema().to_json(part_.type, value, text, state.limit());
  const nlohmann::json component = nlohmann::json::parse(text);
  const nlohmann::json& field = component.at(nlohmann::json::json_pointer(field_));
  // JSON has an integer past 2^53 as a string.
  if (field.is_string()) return read_real(field.get_ref<const std::string&>()).value_or(no_number);
  return field.is_number() ? field.get<double>() : no_number;
} catch (const nlohmann::json::exception&) {
  // A list can be too short in this tick, or a variant hold another alternative.
  return no_number;
}

void ChartScan::finish(v1::Finding& finding) { *finding.mutable_curve() = std::move(curve_); }

}  // namespace tickwire::detail
