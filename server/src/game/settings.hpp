#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>

#include "tickwire/error.hpp"

namespace tickwire::detail {

/// A room was given an option or a setting that it cannot take.
class OptionError : public Error {
 public:
  using Error::Error;
};

/// The values that a room was given, and the settings that its game declares.
class Settings {
 public:
  using Values = std::map<std::string, std::string>;

  /// `given` wins over `saved`, and only it must be declared.
  Settings(Values given, Values saved) : given_(std::move(given)), saved_(std::move(saved)) {}

  std::int64_t integer(std::string_view name, std::int64_t fallback, std::int64_t low,
                       std::int64_t high);
  double real(std::string_view name, double fallback, double low, double high);
  bool flag(std::string_view name, bool fallback);
  std::string text(std::string_view name, std::string_view fallback,
                   std::initializer_list<std::string_view> choices);

  /// Ends the declarations. Throws if a name that was given is not among them.
  void seal();
  /// Each declared setting, with the value in force.
  const Values& values() const { return declared_; }

 private:
  Values given_;
  Values saved_;
  Values declared_;
  bool sealed_ = false;
};

}  // namespace tickwire::detail
