#include "c/values/value_tree.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "schema/wire/message_visitor.hpp"

namespace tickwire::detail {
namespace {

// A schema can make no bytes at all stand for a huge value. Canonical bytes stay far below these.
constexpr std::uint64_t spare_items = std::uint64_t{1} << 18U;
constexpr std::uint64_t items_per_byte = 256;

class MessageCopier : public MessageVisitor<MessageCopier> {
 public:
  MessageCopier(const WireSchema& schema, std::size_t bytes, ValueTree& tree)
      : MessageVisitor(schema), allowance_(spare_items + items_per_byte * bytes), tree_(tree) {}

  void on_message(const WireMessage& message, const ParsedMessage& parsed) {
    if (message.form == MessageForm::wrapper && !(nullable_ && wraps_optional(message))) {
      return on_field(message.fields[0], parsed);
    }
    const bool is_entry = message.form == MessageForm::entry;
    const WireField* chosen =
        message.form == MessageForm::variant ? parsed.chosen(message) : nullptr;
    const std::size_t mark = tree_.mark();
    for (const WireField& field : message.fields) {
      if (message.form == MessageForm::variant && &field != chosen) continue;
      on_field(field, parsed);
      if (!is_entry) tree_.name(field.name, field.former_names);
    }
    tree_.close(is_entry ? TW_LIST : TW_STRUCT, mark);
  }

  void on_field(const WireField& field, const ParsedMessage& parsed) {
    allowance_.spend(1);
    const std::size_t mark = tree_.mark();
    MessageVisitor::on_field(field, parsed);
    if (field.repeated()) {
      const bool is_map = field.shape == FieldShape::map &&
                          is_object_key(schema().messages()[field.target].fields[0]);
      tree_.close(is_map ? TW_MAP : TW_LIST, mark);
    } else if (tree_.mark() == mark) {
      tree_.add({.kind = TW_NULL});
    }
  }

  void on_item(const WireField& field, const WireItem& item) {
    allowance_.spend(1);
    nullable_ = field.shape == FieldShape::optional;
    MessageVisitor::on_item(field, item);
  }

  void on_scalar(const WireField& field, const WireItem& item) {
    if (field.kind == ValueKind::string) return tree_.add_text(item.bytes);
    if (is_real(field.kind)) {
      const double real = field.to_double(item.lane);
      const bool narrow = field.kind == ValueKind::float32;
      return tree_.add({.kind = TW_REAL, .real = narrow ? static_cast<float>(real) : real});
    }
    const WireEnumerator* enumerator = field.kind == ValueKind::enumeration
                                           ? schema().enums()[field.target].find(item.lane)
                                           : nullptr;
    if (enumerator != nullptr) return tree_.add_enumerator(*enumerator);
    tree_.add({.kind = kind_of(field.kind), .integer = item.lane});
  }

 private:
  static std::int32_t kind_of(ValueKind kind) {
    switch (kind) {
      case ValueKind::boolean:
        return TW_BOOL;
      case ValueKind::uint64:
        return TW_UINT;
      case ValueKind::entity:
        return TW_ENTITY;
      case ValueKind::enumeration:
        return TW_ENUM;
      default:
        return TW_INT;
    }
  }

  Allowance allowance_;
  ValueTree& tree_;
  // A null in place of the next message would mean something else.
  bool nullable_ = true;
};

}  // namespace

void ValueTree::start(MemoryLimit limit) {
  limit_ = limit;
  bytes_ = 0;
  stack_.clear();
  memory_.release();
}

template <class Item>
Item* ValueTree::allocate(std::size_t count) {
  bytes_ += count * sizeof(Item);
  limit_.require(bytes_ <= limit_.bytes() / 2, "a value");
  return std::pmr::polymorphic_allocator<Item>(&memory_).allocate(count);
}

const char* ValueTree::keep(std::string_view text) {
  char* copy = allocate<char>(text.size() + 1);
  copy[text.copy(copy, text.size())] = '\0';
  return copy;
}

void ValueTree::add(const tw_value& value) {
  limit_.require(stack_.size() * sizeof value <= limit_.bytes() / 4, "a value");
  stack_.push_back(value);
}

void ValueTree::add_entity(EntityId id) {
  add({.kind = TW_ENTITY, .integer = static_cast<std::int64_t>(id.value())});
}

void ValueTree::add_text(std::string_view text) {
  add({.kind = TW_TEXT, .count = static_cast<std::uint32_t>(text.size()), .text = keep(text)});
}

void ValueTree::add_enumerator(const WireEnumerator& enumerator) {
  const std::size_t first = mark();
  for (const std::string& former : enumerator.former_names) add_text(former);
  close(TW_ENUM, first);
  stack_.back().integer = enumerator.number;
  stack_.back().text = keep(enumerator.name);
}

void ValueTree::add_key(const Key& key) {
  if (key.empty()) return add({.kind = TW_NULL});
  if (key.kind() == Key::Kind::text) return add_text(key.text());
  if (key.kind() == Key::Kind::number) return add({.kind = TW_INT, .integer = key.number()});
  const std::size_t first = mark();
  for (const Key& item : key.items()) add_key(item);
  close(TW_LIST, first);
}

void ValueTree::add_json(const nlohmann::json& json) {
  if (json.is_null()) return add({.kind = TW_NULL});
  if (json.is_boolean()) return add({.kind = TW_BOOL, .integer = json.get<bool>() ? 1 : 0});
  if (json.is_number_float()) return add({.kind = TW_REAL, .real = json.get<double>()});
  if (json.is_number()) {
    return add({.kind = json.is_number_unsigned() ? TW_UINT : TW_INT,
                .integer = json.get<std::int64_t>()});
  }
  if (json.is_string()) return add_text(json.get_ref<const std::string&>());
  const std::size_t first = mark();
  for (auto item = json.begin(); item != json.end(); ++item) {
    add_json(*item);
    if (json.is_object()) name(item.key());
  }
  close(json.is_object() ? TW_STRUCT : TW_LIST, first);
}

void ValueTree::add_message(const WireSchema& schema, TypeNumber type, std::string_view bytes) {
  MessageCopier{schema, bytes.size(), *this}.visit(schema.types()[type].message, bytes);
}

void ValueTree::close(std::int32_t kind, std::size_t mark) {
  const std::size_t count = stack_.size() - mark;
  auto* items = allocate<tw_value>(count);
  std::uninitialized_copy_n(stack_.data() + mark, count, items);
  stack_.resize(mark);
  add({.kind = kind, .count = static_cast<std::uint32_t>(count), .items = items});
}

void ValueTree::name(std::string_view name, const std::vector<std::string>& former_names) {
  stack_.back().name = keep(name);
  stack_.back().former_names = keep(former_names);
}

const char* const* ValueTree::keep(const std::vector<std::string>& names) {
  if (names.empty()) return nullptr;
  const char** copies = allocate<const char*>(names.size() + 1);
  for (std::size_t i = 0; i < names.size(); ++i) copies[i] = keep(names[i]);
  copies[names.size()] = nullptr;
  return copies;
}

}  // namespace tickwire::detail
