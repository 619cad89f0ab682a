#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "schema/wire/wire_schema.hpp"

namespace tickwire::detail {

/// A name in PascalCase that is a valid identifier.
std::string csharp_name(std::string_view name);
/// A string literal, in ASCII.
std::string csharp_literal(std::string_view text);

/// How the values of one field, or of one of its items, appear in C#.
struct CsharpType {
  std::string name;
  /// Expressions. In `read`, `$v` stands for the Value; in `write`, `$w` for the writer and `$x`
  /// for what it writes.
  std::string read;
  std::string write;
  bool is_struct = true;
  /// Whether it is numbers at fixed places, inside the struct that holds it.
  bool is_flat = false;

  std::string reading(std::string_view value) const;
  std::string writing(std::string_view writer, std::string_view what) const;
};

/// Chooses a C# type for all that a schema has, and remembers which of them need declaring.
class CsharpTypes {
 public:
  /// A struct for one of the schema's messages, and the game's types that it stands for.
  struct Struct {
    std::string name;
    std::uint32_t message;
    std::vector<const WireType*> roles;
  };
  /// A short array of a flat type, which a struct holds in itself.
  struct InlineArray {
    std::string name;
    CsharpType item;
    std::uint32_t length;
  };

  explicit CsharpTypes(const WireSchema& schema);

  CsharpType of_field(const WireField& field, int depth = 0);
  /// The names of a message's fields, as members of the type called `owner`.
  std::vector<std::string> members(std::uint32_t message, const std::string& owner) const;
  /// A class has to stand in for a struct that contains itself.
  bool is_class(std::uint32_t message) const { return contains_itself_[message]; }
  bool is_flat(std::uint32_t message, int depth = 0);
  const std::string& struct_name(std::uint32_t message);
  const std::string& enum_name(std::uint32_t enumeration) const { return enum_names_[enumeration]; }

  /// Both grow as further types are asked for.
  const std::vector<Struct>& structs() const { return structs_; }
  const std::vector<InlineArray>& arrays() const { return arrays_; }

 private:
  CsharpType of_item(const WireField& field, int depth);
  CsharpType of_message(std::uint32_t message, bool nullable, int depth);
  CsharpType of_array(const CsharpType& item, std::uint32_t length, int depth);
  CsharpType of_map(const WireMessage& entry, int depth);

  const WireSchema& schema_;
  std::set<std::string> taken_;
  // By message: the first that is like it.
  std::vector<std::uint32_t> first_alike_;
  std::vector<bool> contains_itself_;
  std::vector<std::optional<bool>> flat_;
  std::vector<std::string> enum_names_;
  // By message. Empty until it is needed.
  std::vector<std::string> struct_names_;
  std::vector<Struct> structs_;
  std::vector<InlineArray> arrays_;
};

}  // namespace tickwire::detail
