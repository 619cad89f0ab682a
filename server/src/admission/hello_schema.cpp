#include "admission/hello_schema.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "schema/wire/wire_schema.hpp"
#include "server/admission/refusal.hpp"
#include "tickwire/v1/schema.pb.h"

namespace tickwire::detail {
namespace {

using InputNames = std::set<std::string_view>;

bool is_sent_by_clients(const v1::Type& type) {
  return type.kind() == v1::Type::KIND_COMMAND || type.kind() == v1::Type::KIND_JOIN;
}

InputNames input_names(const v1::Schema& schema) {
  InputNames names;
  for (const v1::Type& type : schema.types()) {
    if (!is_sent_by_clients(type)) continue;
    names.insert(type.name());
    names.insert(type.former_names().begin(), type.former_names().end());
  }
  return names;
}

// Doubles, so that nothing overflows.
class SchemaCost {
 public:
  explicit SchemaCost(const v1::Schema& schema)
      : schema_(schema), sizes_(static_cast<std::size_t>(schema.messages_size())) {}

  double definitions() const {
    double count = 0;
    const auto add = [&count](const auto& list) {
      for (const auto& named : list) count += 1 + named.former_names_size();
    };
    add(schema_.types());
    for (const v1::MessageType& message : schema_.messages()) add(message.fields());
    for (const v1::EnumType& enumeration : schema_.enums()) add(enumeration.enumerators());
    return count + schema_.messages_size() + schema_.enums_size();
  }

  double lane_bytes() {
    double bytes = 0;
    for (const v1::Type& type : schema_.types()) {
      const Size size = measure(type.message(), 0);
      bytes += std::min<double>(size.items, max_lanes) * (size.path + sizeof(Lane));
    }
    return bytes;
  }

  /// The most that an empty message stands for, anywhere in the inputs with these names.
  double largest_input(const InputNames& names) {
    const auto known = [&names](const std::string& name) { return names.contains(name); };
    std::vector<std::uint32_t> next;
    for (const v1::Type& type : schema_.types()) {
      if (!is_sent_by_clients(type)) continue;
      if (known(type.name()) || std::ranges::any_of(type.former_names(), known)) {
        next.push_back(type.message());
      }
    }
    double largest = 0;
    std::vector<bool> seen(sizes_.size());
    while (!next.empty()) {
      const std::uint32_t index = next.back();
      next.pop_back();
      if (index >= seen.size() || seen[index]) continue;
      seen[index] = true;
      largest = std::max(largest, measure(index, 0).items);
      for (const v1::FieldType& field : schema_.messages(static_cast<int>(index)).fields()) {
        if (field.kind() == v1::FieldType::KIND_MESSAGE) next.push_back(field.target());
      }
    }
    return largest;
  }

 private:
  struct Size {
    double items = 1;
    /// The length of the longest name of a lane.
    double path = 0;
  };

  // What is invalid counts for little here, and is refused when the schema is built.
  Size measure(std::uint32_t index, int depth) {
    if (index >= sizes_.size() || depth > max_nesting) return {};
    std::optional<Size>& known = sizes_[index];
    if (known) return *known;
    known.emplace();
    Size total;
    for (const v1::FieldType& field : schema_.messages(static_cast<int>(index)).fields()) {
      const Size size = measure(field, depth);
      total.items = std::min(total.items + size.items, 1e18);
      total.path = std::max(total.path, size.path + static_cast<double>(field.name().size()) + 4);
    }
    return known.emplace(total);
  }

  Size measure(const v1::FieldType& field, int depth) {
    const bool array = field.shape() == v1::FieldType::SHAPE_ARRAY;
    Size size;
    if (field.kind() == v1::FieldType::KIND_MESSAGE &&
        (array || field.shape() == v1::FieldType::SHAPE_SINGLE)) {
      size = measure(field.target(), depth + 1);
    } else if (field.kind() == v1::FieldType::KIND_ENUM &&
               field.target() < static_cast<std::uint32_t>(schema_.enums_size())) {
      // Each value is looked for among the enumerators.
      size.items += schema_.enums(static_cast<int>(field.target())).enumerators_size() / 16.0;
    }
    if (array) size.items *= std::max(field.length(), 1U);
    return size;
  }

  const v1::Schema& schema_;
  std::vector<std::optional<Size>> sizes_;
};

}  // namespace

void check_hello_schema(const v1::Schema& theirs, const v1::Schema& own) {
  const auto require = [](double cost, double own_cost, double slack, const std::string& what) {
    if (cost <= (2 * own_cost) + slack) return;
    throw Refused(Refusal::schema, "the client's schema has far more " + what +
                                       " than this game's; use a closer version of the game");
  };
  SchemaCost client{theirs};
  SchemaCost server{own};
  require(client.definitions(), server.definitions(), 4096, "types and fields");
  require(client.lane_bytes(), server.lane_bytes(), 1 << 20, "numbers in its types");
  const InputNames names = input_names(own);
  require(client.largest_input(names), server.largest_input(names), 64,
          "numbers in a command or in its join data");
}

}  // namespace tickwire::detail
