#pragma once

#include <cstddef>
#include <cstdint>

#include "schema/typed/number_column.hpp"
#include "schema/wire/wire_format.hpp"

namespace tickwire::detail {

/// Calls `visit(part, offset)` for what lies in `type` at a fixed place: it goes into structs and
/// arrays, and gives all else whole. It needs no object.
template <class Visit>
void for_each_fixed_part(const TypeInfo& type, std::size_t offset, const Visit& visit) {
  if (type.kind == ValueKind::structure) {
    for (const FieldInfo& field : type.fields) {
      for_each_fixed_part(field.type(), offset + field.offset, visit);
    }
  } else if (type.kind == ValueKind::array) {
    for (std::size_t i = 0; i < type.length; ++i) {
      for_each_fixed_part(type.item(), offset + (i * type.item().cpp->size), visit);
    }
  } else {
    visit(type, offset);
  }
}

/// Walks a C++ object beside its wire type, in canonical order, and limits the depth.
///
/// `Derived` has `on_scalar(field, type, object)` for numbers and strings. It may replace any other
/// `on_` function, and calls `inside` to go deeper.
template <class Derived>
class ObjectVisitor {
 public:
  /// `root` is null unless the message is a type's own.
  void visit(std::uint32_t index, const WireType* root, const TypeInfo& declared,
             const void* value) {
    const WireMessage& message = schema_.messages()[index];
    depth_ = deeper(depth_);
    unadapt(declared, value, [&](const TypeInfo& type, const void* object) {
      if (message.form == MessageForm::variant) {
        return type.read(object, [&](const void* item, const void*, std::size_t chosen) {
          visit_single(message.fields[chosen], type.fields[chosen].type(), item);
        });
      }
      for_each_field(message, root, [&](const WireField& field) {
        if (root != nullptr && self().skips(*root, field)) return;
        if (message.form == MessageForm::wrapper) return visit_field(field, type, object);
        const FieldInfo& member = type.fields[field.number - 1];
        visit_field(field, member.type(), byte_offset(object, member.offset));
      });
    });
    --depth_;
  }

  /// Whether to pass over a field of a type's own message.
  static bool skips(const WireType&, const WireField&) { return false; }
  /// Around the items of a field.
  static void on_field(const WireField&, const auto& inside) { inside(); }
  /// Around the fields of an item that is a message.
  static void on_message(const auto& inside) { inside(); }
  /// Around the key of a map's entry.
  static void on_key(const auto& inside) { inside(); }
  /// `inside` takes what the object converts to.
  static void on_adapted(const TypeInfo& type, const void* object, ItemReader inside) {
    type.read(object, inside);
  }

 protected:
  const WireSchema& schema() const { return schema_; }

 private:
  friend Derived;
  explicit ObjectVisitor(const WireSchema& schema) : schema_(schema) {}
  Derived& self() { return static_cast<Derived&>(*this); }

  template <class Visit>
  void unadapt(const TypeInfo& type, const void* object, const Visit& next) {
    if (type.kind != ValueKind::adapted) return next(type, object);
    self().on_adapted(type, object, [&](const void* item, const void*, std::size_t) {
      unadapt(type.item(), item, next);
    });
  }

  void visit_single(const WireField& field, const TypeInfo& type, const void* value) {
    self().on_field(field, [&] { visit_item(field, type, value); });
  }

  void visit_field(const WireField& field, const TypeInfo& declared, const void* value) {
    if (field.shape == FieldShape::single) return visit_single(field, declared, value);
    self().on_field(field, [&] {
      unadapt(declared, value, [&](const TypeInfo& type, const void* container) {
        visit_items(field, type, container);
      });
    });
  }

  void visit_items(const WireField& field, const TypeInfo& type, const void* container) {
    const TypeInfo& item_type = type.item();
    if (field.shape == FieldShape::array) {
      for (std::size_t i = 0; i < type.length; ++i) {
        visit_item(field, item_type, byte_offset(container, i * item_type.cpp->size));
      }
      return;
    }
    type.read(container, [&](const void* item, const void* key, std::size_t) {
      if (key == nullptr) return visit_item(field, item_type, item);
      const WireMessage& entry = schema_.messages()[field.target];
      depth_ = deeper(depth_);
      self().on_message([&] {
        self().on_key([&] { visit_single(entry.fields[0], type.key(), key); });
        visit_single(entry.fields[1], item_type, item);
      });
      --depth_;
    });
  }

  void visit_item(const WireField& field, const TypeInfo& declared, const void* value) {
    if (field.kind == ValueKind::structure) {
      return self().on_message([&] { visit(field.target, nullptr, declared, value); });
    }
    unadapt(declared, value, [&](const TypeInfo& type, const void* object) {
      self().on_scalar(field, type, object);
    });
  }

  const WireSchema& schema_;
  int depth_ = 0;
};

}  // namespace tickwire::detail
