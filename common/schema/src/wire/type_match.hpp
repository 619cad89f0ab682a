// Pairs the parts of two versions of a type.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "schema/wire/wire_format.hpp"
#include "schema/wire/wire_schema.hpp"

namespace tickwire::detail {

/// Holds only the enumerators that are numbered differently here, or are unknown.
struct EnumMatch {
  std::map<std::int64_t, std::optional<std::int64_t>> changed;

  std::optional<std::int64_t> translate(std::int64_t remote) const {
    const auto found = changed.find(remote);
    return found == changed.end() ? remote : found->second;
  }
};

struct MessageMatch;

struct FieldMatch {
  const WireField* remote = nullptr;
  /// Null if the field is dropped.
  const WireField* local = nullptr;
  const MessageMatch* message = nullptr;
  /// Null if numbers carry over unchanged.
  const EnumMatch* enumeration = nullptr;
};

struct MessageMatch {
  const WireMessage* remote = nullptr;
  /// One for each remote field.
  std::vector<FieldMatch> fields;
};

/// It points into both schemas, which must outlive it.
class TypeMatch {
 public:
  /// Throws, naming the field, if the types clash.
  TypeMatch(const WireSchema& remote, TypeNumber remote_type, const WireSchema& local,
            TypeNumber local_type);
  TypeMatch(const TypeMatch&) = delete;
  TypeMatch& operator=(const TypeMatch&) = delete;

  const MessageMatch& root() const { return *root_; }
  const std::vector<std::string>& dropped() const { return dropped_; }

 private:
  /// Positions in the remote and the local tables.
  using Pair = std::pair<std::uint32_t, std::uint32_t>;

  const MessageMatch& match_messages(Pair pair, const std::string& path, int depth);
  FieldMatch match_fields(const WireField& remote, const WireField& local, const std::string& path,
                          int depth);
  const EnumMatch* match_enums(Pair pair);

  const WireSchema& remote_;
  const WireSchema& local_;
  std::map<Pair, MessageMatch> messages_;
  std::map<Pair, EnumMatch> enums_;
  std::vector<std::string> dropped_;
  const MessageMatch* root_;
};

}  // namespace tickwire::detail
