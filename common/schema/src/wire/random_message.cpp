// Makes up the commands that bots send.
#include <array>

#include "tickwire/random.hpp"

#include "schema/wire/wire_format.hpp"
#include "schema/wire/wire_schema.hpp"

namespace tickwire::detail {
namespace {

class MessageInventor {
 public:
  MessageInventor(const WireSchema& schema, std::uint64_t seed, std::span<const EntityId> entities)
      : schema_(schema), random_(seed), entities_(entities) {}

  std::string invent(const WireType& type) {
    write_message(type.message, &type, 0);
    return std::move(out_);
  }

 private:
  std::int64_t below(std::size_t limit) { return static_cast<std::int64_t>(random_() % limit); }

  template <class Items>
  const auto& pick(const Items& items) {
    return items[static_cast<std::size_t>(below(items.size()))];
  }

  void write_message(std::uint32_t index, const WireType* type, int depth) {
    const WireMessage& message = schema_.messages()[index];
    if (message.form != MessageForm::variant) {
      for_each_field(message, type, [&](const WireField& field) {
        write_items(field, item_count(field, depth), depth);
      });
    } else if (depth < 16) {
      write_items(pick(message.fields), 1, depth);
    }
  }

  std::int64_t item_count(const WireField& field, int depth) {
    if (field.shape == FieldShape::single) return 1;
    if (field.shape == FieldShape::array) return field.length;
    if (depth > 4 || out_.size() > 256) return 0;
    // A map has one entry at most, so that no key comes twice.
    return below(field.shape == FieldShape::list ? 4 : 2);
  }

  void write_items(const WireField& field, std::int64_t count, int depth) {
    static constexpr std::array words{"go", "hello", "red", "north", "ready", "gg"};
    allowance_.spend(static_cast<std::uint64_t>(count) + 1);
    FieldWriter writer{field, out_};
    for (std::int64_t i = 0; i < count; ++i) {
      if (field.kind == ValueKind::structure) {
        writer.message([&] { write_message(field.target, nullptr, deeper(depth)); });
      } else if (field.kind == ValueKind::string) {
        writer.text(pick(words));
      } else {
        writer.scalar(lane_for(field));
      }
    }
    writer.finish(schema_);
  }

  std::int64_t lane_for(const WireField& field) {
    if (is_real(field.kind)) return field.from_real(static_cast<double>(below(2001) - 1000) / 1000);
    if (field.kind == ValueKind::boolean) return below(2);
    if (field.kind == ValueKind::entity) {
      return entities_.empty() ? 0 : static_cast<std::int64_t>(pick(entities_).value());
    }
    if (field.kind == ValueKind::enumeration) {
      const auto& enumerators = schema_.enums()[field.target].enumerators;
      return enumerators.empty() ? 0 : pick(enumerators).number;
    }
    const bool is_signed = range_of(field.kind).min < 0 && field.kind != ValueKind::uint64;
    return is_signed ? below(5) - 1 : below(4);
  }

  const WireSchema& schema_;
  Random random_;
  std::span<const EntityId> entities_;
  // More items than this do not fit in a command.
  Allowance allowance_{std::uint64_t{1} << 20U};
  std::string out_;
};

}  // namespace

std::string WireSchema::random_message(TypeNumber type, std::uint64_t seed,
                                       std::span<const EntityId> entities) const {
  return MessageInventor{*this, seed, entities}.invent(types()[type]);
}

}  // namespace tickwire::detail
