#include "prediction/reconciler.hpp"

#include <functional>
#include <vector>

#include "client/prediction/refine_guess.hpp"
#include "schema/typed/object_visitor.hpp"

namespace tickwire::detail {
namespace {

/// Replaces every number that has a precision by what `edit(value, step)` gives, in a fixed order.
class RoundedNumbers : public ObjectVisitor<RoundedNumbers> {
 public:
  using Edit = std::function<double(double value, double step)>;

  RoundedNumbers(const WireSchema& wire, Edit edit) : ObjectVisitor(wire), edit_(std::move(edit)) {}

  void of(const LocalType& type, ErasedObject& object) {
    visit(schema().types()[type.number].message, nullptr, *type.info, object.get());
  }

  // A key decides where its entry lies, so it must stay as it is.
  static void on_key(const auto&) {}

  static void on_adapted(const TypeInfo& type, const void* object, ItemReader inside) {
    type.read(object, [&](const void* old, const void*, std::size_t) {
      type.add(const_cast<void*>(object), 0, [&](void* item, void*, std::size_t) {
        type.item().assign(item, old);
        inside(item);
      });
    });
  }

  void on_scalar(const WireField& field, const TypeInfo& type, const void* object) const {
    if (!field.precision) return;
    if (type.kind == ValueKind::float32) {
      auto& number = *static_cast<float*>(const_cast<void*>(object));
      number = static_cast<float>(edit_(number, field.precision.step()));
    } else {
      auto& number = *static_cast<double*>(const_cast<void*>(object));
      number = edit_(number, field.precision.step());
    }
  }

 private:
  Edit edit_;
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
  std::string predicted_bytes;
  std::string actual_bytes;
  encoder_.encode(predicted.get(), predicted_bytes);
  encoder_.encode(actual, actual_bytes);
  if (predicted_bytes == actual_bytes) return true;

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
    const std::optional<double> refined = refine_guess(*next++, value, step, commands);
    agrees = agrees && refined;
    return refined.value_or(value);
  };
  RoundedNumbers{wire_, refine}.of(type_, predicted);
  return agrees;
}

}  // namespace tickwire::detail
