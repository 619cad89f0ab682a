#include "typed/object_reader.hpp"

#include "schema/typed/number_column.hpp"

namespace tickwire::detail {
namespace {

/// False for an enumerator or an alternative that the local type lacks.
bool is_known_here(const FieldMatch& match, const WireItem& item) {
  if (match.enumeration) return match.enumeration->translate(item.lane).has_value();
  if (!match.message || match.message->remote->form != MessageForm::variant) return true;
  const WireMessage& variant = *match.message->remote;
  const WireField* chosen = ParsedMessage{variant, item}.chosen(variant);
  return !chosen || match.message->fields[chosen->number - 1].local != nullptr;
}

}  // namespace

void ObjectReader::read_message(const MessageMatch& match, const WireItem& item,
                                const TypeInfo& declared, void* value, int depth) {
  const ParsedMessage parsed{*match.remote, item};
  const int inner = deeper(depth);
  write_unadapted(declared, value, [&](const TypeInfo& type, void* object) {
    if (match.remote->form == MessageForm::variant) {
      return read_variant(match, parsed, type, object, inner);
    }
    for (const FieldMatch& field : match.fields) {
      if (!field.local) continue;
      const FieldTokens tokens = parsed.of(*field.remote);
      if (match.remote->form == MessageForm::wrapper) {
        return read_field(field, tokens, type, object, inner);
      }
      const FieldInfo& member = type.fields[field.local->number - 1];
      path_.enter(field.local->name, [&] {
        read_field(field, tokens, member.type(), byte_offset(object, member.offset), inner);
      });
    }
  });
}

void ObjectReader::read_variant(const MessageMatch& match, const ParsedMessage& parsed,
                                const TypeInfo& type, void* variant, int depth) {
  const WireField* chosen = parsed.chosen(*match.remote);
  if (!chosen) return;
  const FieldMatch& field = match.fields[chosen->number - 1];
  if (!field.local) return;
  const std::size_t index = field.local->number - 1;
  type.add(variant, index, [&](void* item, void*, std::size_t) {
    read_item(field, only_item(*chosen, parsed), type.fields[index].type(), item, depth);
  });
}

void ObjectReader::read_field(const FieldMatch& match, FieldTokens tokens, const TypeInfo& declared,
                              void* value, int depth) {
  const WireField& remote = *match.remote;
  ItemCursor items{remote, tokens};
  if (remote.shape == FieldShape::single) {
    return read_item(match, items.next_or_zero(), declared, value, depth);
  }
  write_unadapted(declared, value, [&](const TypeInfo& type, void* container) {
    if (type.kind == ValueKind::array) return read_array(match, items, type, container, depth);
    type.clear(container);
    if (remote.shape != FieldShape::array) {
      for (WireItem item; items.next(item);) add_item(match, item, type, container, depth);
      return;
    }
    // Were its missing items taken as zero, a schema alone could ask for millions of them.
    for (std::uint32_t i = 0; i < remote.length; ++i) {
      WireItem item;
      if (!items.next(item)) throw Error("malformed message: an array lacks some of its items");
      add_item(match, item, type, container, depth);
    }
    require_array_end(remote, items);
  });
}

void ObjectReader::read_array(const FieldMatch& match, ItemCursor& items, const TypeInfo& type,
                              void* array, int depth) {
  const WireField& remote = *match.remote;
  const bool fixed = remote.shape == FieldShape::array;
  const TypeInfo& item_type = type.item();
  for (std::size_t i = 0; i < type.length && (!fixed || i < remote.length); ++i) {
    WireItem item;
    if (!items.next(item) && !fixed) return;
    read_item(match, item, item_type, byte_offset(array, i * item_type.cpp->size), depth);
  }
  if (fixed && remote.length <= type.length) require_array_end(remote, items);
}

// Something unknown empties an optional, is left out of a set, and drops its entry if it is a map's
// key. In a vector it keeps its place, as a default value.
void ObjectReader::add_item(const FieldMatch& match, const WireItem& item, const TypeInfo& type,
                            void* container, int depth) {
  allowance_.spend(item_footprint(type));
  if (type.kind != ValueKind::map) {
    if ((type.kind == ValueKind::optional || type.is_set) && !is_known_here(match, item)) return;
    type.add(container, 0, [&](void* added, void*, std::size_t) {
      read_item(match, item, type.item(), added, depth);
    });
    return;
  }
  const ParsedMessage entry{item.bytes};
  const FieldMatch& key = match.message->fields[0];
  const FieldMatch& value = match.message->fields[1];
  const WireItem key_item = only_item(*key.remote, entry);
  if (!is_known_here(key, key_item)) return;
  type.add(container, 0, [&](void* added, void* added_key, std::size_t) {
    read_item(key, key_item, type.key(), added_key, deeper(depth));
    read_item(value, only_item(*value.remote, entry), type.item(), added, deeper(depth));
  });
}

void ObjectReader::read_item(const FieldMatch& match, const WireItem& item,
                             const TypeInfo& declared, void* value, int depth) {
  if (match.message) return read_message(*match.message, item, declared, value, depth);
  const std::optional<std::int64_t> lane =
      match.enumeration ? match.enumeration->translate(item.lane) : item.lane;
  if (!lane) return;
  write_unadapted(declared, value, [&](const TypeInfo& type, void* object) {
    if (type.kind == ValueKind::string) {
      static_cast<std::string*>(object)->assign(item.bytes);
    } else {
      const Scalar wire{match.remote->kind, match.remote->precision};
      NumberColumn{0, type.storage, wire}.write(&*lane, 1, 1, &object);
    }
  });
}

}  // namespace tickwire::detail
