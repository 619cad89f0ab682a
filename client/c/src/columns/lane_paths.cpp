#include "columns/lane_paths.hpp"

#include <algorithm>

#include "schema/json/json_text.hpp"
#include "schema/wire/wire_names.hpp"

namespace tickwire::detail {

LanePaths::LanePaths(const WireSchema& schema, TypeNumber type)
    : schema_(schema), type_(schema.types()[type]) {
  for (const WireField& field : schema.messages()[type_.message].fields) {
    std::vector<Step> path{{&field, 0}};
    if (type_.in_lanes[field.number - 1]) add_items(field, path);
  }
}

void LanePaths::add_items(const WireField& field, std::vector<Step>& path) {
  const std::size_t depth = path.size();
  for (std::uint32_t position = 0; position < (field.repeated() ? field.length : 1); ++position) {
    if (field.repeated()) path.push_back({nullptr, position});
    if (is_scalar(field.kind)) {
      lanes_.push_back({&field, path});
    } else {
      const WireMessage& message = schema_.messages()[field.target];
      for (const WireField& inner : message.fields) {
        const bool is_named = message.form != MessageForm::wrapper;
        if (is_named) path.push_back({&inner, 0});
        add_items(inner, path);
        if (is_named) path.pop_back();
      }
    }
    path.resize(depth);
  }
}

bool LanePaths::leads_to(std::string_view path, const Leaf& leaf) {
  for (const Step& step : leaf.path) {
    const std::string_view name = path.substr(0, path.find('.'));
    if (step.field ? !answers_to(*step.field, name) : name != std::to_string(step.position)) {
      return false;
    }
    if (name.size() == path.size()) return &step == &leaf.path.back();
    path.remove_prefix(name.size() + 1);
  }
  return false;
}

std::size_t LanePaths::require(std::string_view path) const {
  const auto named = std::ranges::find(type_.lanes, path, &Lane::name);
  if (named != type_.lanes.end()) return static_cast<std::size_t>(named - type_.lanes.begin());
  for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
    if (leads_to(path, lanes_[lane])) return lane;
  }
  for (const WireField& field : schema_.messages()[type_.message].fields) {
    if (type_.in_lanes[field.number - 1] || !answers_to(field, path.substr(0, path.find('.'))))
      continue;
    throw Error("field " + quote(field.name) +
                " cannot be in a column, which has only numbers at " +
                "fixed places, and 256 at most; read it from the component's value");
  }
  std::vector<std::string_view> known;
  known.reserve(type_.lanes.size());
  for (const Lane& lane : type_.lanes) known.push_back(lane.name);
  throw_unknown("field", path, std::move(known));
}

}  // namespace tickwire::detail
