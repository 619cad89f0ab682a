#include "reconciler.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <vector>

#include "number_column.hpp"

namespace tickwire::detail {
namespace {

/// Replaces every number that has a precision by what `edit(value, step)` gives, in a fixed order.
/// It walks a C++ type and its wire form side by side.
struct RoundedNumbers {
  const WireSchema& wire;
  std::function<double(double value, double step)> edit;

  void of(const LocalType& type, ErasedObject& object) const {
    in_message(*type.info, wire.types()[type.number].message, object.get());
  }

  void in_message(const TypeInfo& type, std::uint32_t number, void* object) const {
    const WireMessage& message = wire.messages()[number];
    unadapted(type, object, [&](const TypeInfo& plain, void* at) {
      if (message.form == MessageForm::wrapper) return in_field(plain, message.fields[0], at);
      if (message.form == MessageForm::variant) {
        return plain.read(at, [&](const void* item, const void*, std::size_t index) {
          in_item(plain.fields[index].type(), message.fields[index], const_cast<void*>(item));
        });
      }
      for (std::size_t i = 0; i < plain.fields.size(); ++i) {
        const FieldInfo& field = plain.fields[i];
        in_field(field.type(), message.fields[i], byte_offset(at, field.offset));
      }
    });
  }

  void in_field(const TypeInfo& type, const WireField& field, void* object) const {
    if (field.shape == FieldShape::single) return in_item(type, field, object);
    const WireField& items =
        field.shape == FieldShape::map ? wire.messages()[field.target].fields[1] : field;
    unadapted(type, object, [&](const TypeInfo& plain, void* at) {
      for (std::size_t i = 0; i < plain.length; ++i) {
        in_item(plain.item(), items, byte_offset(at, i * plain.item().cpp->size));
      }
      if (plain.kind == ValueKind::array) return;
      plain.read(at, [&](const void* item, const void*, std::size_t) {
        in_item(plain.item(), items, const_cast<void*>(item));
      });
    });
  }

  void in_item(const TypeInfo& type, const WireField& field, void* object) const {
    if (field.kind == ValueKind::structure) return in_message(type, field.target, object);
    if (!field.precision) return;
    unadapted(type, object, [&](const TypeInfo& plain, void* at) {
      if (plain.kind == ValueKind::float32) {
        auto& number = *static_cast<float*>(at);
        number = static_cast<float>(edit(number, field.precision.step()));
      } else {
        auto& number = *static_cast<double*>(at);
        number = edit(number, field.precision.step());
      }
    });
  }

  static void unadapted(const TypeInfo& type, void* object,
                        const std::function<void(const TypeInfo&, void*)>& visit) {
    if (type.kind != ValueKind::adapted) return visit(type, object);
    type.read(object, [&](const void* old, const void*, std::size_t) {
      type.add(object, 0, [&](void* item, void*, std::size_t) {
        type.item().assign(item, old);
        unadapted(type.item(), item, visit);
      });
    });
  }
};

/// Sets those numbers to zero, and returns what they were.
std::vector<double> take_rounded(const WireSchema& wire, const LocalType& type,
                                 ErasedObject& object) {
  std::vector<double> numbers;
  const auto take = [&](double value, double) {
    numbers.push_back(value);
    return 0.0;
  };
  RoundedNumbers{wire, take}.of(type, object);
  return numbers;
}

}  // namespace

bool Reconciler::reconcile(ErasedObject& predicted, const void* actual,
                           std::size_t commands) const {
  ErasedObject rest(*type_.type, actual);
  const std::vector<double> guesses = take_rounded(wire_, type_, predicted);
  const bool same_shape = take_rounded(wire_, type_, rest).size() == guesses.size();
  std::string expected_rest;
  std::string actual_rest;
  encoder_.encode(predicted.get(), expected_rest);
  encoder_.encode(rest.get(), actual_rest);
  predicted = ErasedObject(*type_.type, actual);
  if (!same_shape) return false;

  bool agrees = expected_rest == actual_rest;
  auto next = guesses.begin();
  const auto refine = [&](double value, double step) {
    const double guess = *next++;
    if (guess == value || (std::isnan(guess) && std::isnan(value))) return value;
    // Both may be rounded, each command can pass one field's error on to another, and a float has
    // a rounding of its own.
    const double allowed = step * (1 + static_cast<double>(commands) / 2) +
                           std::min(step, std::abs(value) * std::numeric_limits<float>::epsilon());
    if (std::abs(guess - value) <= allowed) {
      return std::clamp(guess, value - step / 2, value + step / 2);
    }
    agrees = false;
    return value;
  };
  RoundedNumbers{wire_, refine}.of(type_, predicted);
  return agrees;
}

}  // namespace tickwire::detail
