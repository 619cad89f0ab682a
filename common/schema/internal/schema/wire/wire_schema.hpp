// A game's types in wire terms: schema.proto as C++, and all that can be done with a message
// without the game's own structs.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "tickwire/entity_id.hpp"
#include "tickwire/schema.hpp"

#include "schema/wire/lane.hpp"
#include "schema/wire/memory_meter.hpp"

namespace tickwire::v1 {
class Schema;
}

namespace tickwire::detail {

/// A position in WireSchema::types().
using TypeNumber = std::uint32_t;

inline constexpr std::size_t max_lanes = 256;
/// The items of a container are packed as lanes if they have no more than this.
inline constexpr std::size_t max_item_lanes = 32;
/// How deep messages can lie inside one another. It is also stock protobuf's limit.
inline constexpr int max_nesting = 100;

/// Anything that is matched by name.
struct WireName {
  std::string name;
  std::vector<std::string> former_names;
};

enum class FieldShape : std::uint8_t { single, optional, array, list, map };
enum class MessageForm : std::uint8_t { structure, wrapper, variant, entry };

/// Its `kind` is that of its items, and is `structure` for any message.
struct WireField : WireName, Scalar {
  FieldShape shape = FieldShape::single;
  /// A position in messages() or in enums().
  std::uint32_t target = 0;
  std::uint32_t length = 0;
  /// Derived: its position plus one.
  std::uint32_t number = 0;
  /// Derived: the lanes of one item, or 0 if it is not flat or has more than `max_item_lanes`.
  std::uint32_t item_lanes = 0;

  bool repeated() const { return shape >= FieldShape::array; }
};

struct WireMessage {
  std::string name;
  MessageForm form = MessageForm::structure;
  std::vector<WireField> fields;
};

struct WireEnumerator : WireName {
  std::int64_t number = 0;
};

struct WireEnum {
  std::string name;
  std::vector<WireEnumerator> enumerators;

  /// The first enumerator with this number, or null.
  const WireEnumerator* find(std::int64_t number) const {
    for (const WireEnumerator& enumerator : enumerators) {
      if (enumerator.number == number) return &enumerator;
    }
    return nullptr;
  }
};

/// As v1::Motion.
struct Motion {
  MotionKind kind = MotionKind::angle;
  std::uint32_t first_lane = 0;
  std::uint32_t lanes = 0;
  double amount = 0;
};

/// A component, command, event, join data or input.
struct WireType : WireName {
  TypeKind kind = TypeKind::component;
  std::uint32_t message = 0;
  bool owner_only = false;
  /// The lanes of x and y. `lanes[i].to_double(value)` scales one.
  std::optional<std::array<std::uint32_t, 2>> position;
  std::vector<Motion> motions;
  /// Samples a second, or 0 for every tick.
  double rate = 0;
  bool each_tick = false;
  bool predicted = false;

  /// Derived, as are the rest.
  std::vector<Lane> lanes;
  bool has_rest = false;
  /// For each field of the message: whether it is lanes, rather than part of the rest.
  std::vector<bool> in_lanes;
};

struct WireTables {
  std::string game;
  std::string build;
  std::vector<WireType> types;
  std::vector<WireMessage> messages;
  std::vector<WireEnum> enums;
};

/// What WireSchema::from_json needs besides the JSON.
struct JsonContext {
  /// Finds the entity with a string uid, or throws. If empty, ids must be numbers.
  std::function<EntityId(std::string_view uid)> resolve_uid;
  /// A message of the type, which supplies the fields that are left out. If empty, they are zero.
  std::string_view base;
  /// The same for a new item of a container, by its position in messages(). May be empty.
  std::function<std::string(std::uint32_t message)> item_base;
  MemoryLimit limit;
  /// Is told each entity that is given by its number. May be empty.
  std::function<void(EntityId)> note_id;
};

/// A client's own schema serves only to read its commands. Without lanes, in which every field is
/// part of the rest, it takes memory in proportion to its bytes.
enum class Lanes : std::uint8_t { laid_out, none };

/// Immutable, so copies share their tables and any thread can use one. Functions that take
/// `bytes` accept any valid protobuf encoding and throw Error on anything else. A `type` must be
/// less than types().size(). Functions with an `out` append to it.
class WireSchema {
 public:
  /// Has no types.
  WireSchema();
  /// Checks the tables, and fills in what is derived.
  explicit WireSchema(WireTables tables, Lanes lanes = Lanes::laid_out);

  /// Throws if `proto`, which need not be trusted, is inconsistent or past the limits.
  static WireSchema from_proto(const v1::Schema& proto, Lanes lanes = Lanes::laid_out);
  /// Replaces `proto`, descriptors included.
  void to_proto(v1::Schema& proto) const;
  /// A .proto file that protoc accepts.
  std::string proto_text() const;

  const std::string& game() const { return tables_->game; }
  const std::string& build() const { return tables_->build; }
  const std::vector<WireType>& types() const { return tables_->types; }
  const std::vector<WireMessage>& messages() const { return tables_->messages; }
  const std::vector<WireEnum>& enums() const { return tables_->enums; }

  /// By name, or else by former name.
  std::optional<TypeNumber> find(TypeKind kind, std::string_view name) const;
  /// The same, but throws `unknown component "Colider" (known: Collider, Health)`.
  TypeNumber require(TypeKind kind, std::string_view name) const;
  /// The type here that is `type` of `other`, by the names and former names of both.
  std::optional<TypeNumber> match(const WireSchema& other, TypeNumber type) const;

  /// Writes all the type's lanes, and replaces `rest`, whose contents are not checked.
  void split(TypeNumber type, std::string_view bytes, std::int64_t* lanes, std::string& rest) const;
  /// The inverse.
  void join(TypeNumber type, const std::int64_t* lanes, std::string_view rest,
            std::string& out) const;

  /// All of a message but its integers and reals: the buttons of an input, and not its sticks.
  std::string buttons(TypeNumber type, std::string_view bytes) const;

  /// One line, with a space after each colon and comma. Never `null`. Throws once `out` is longer
  /// than half the limit.
  void to_json(TypeNumber type, std::string_view bytes, std::string& out,
               MemoryLimit limit = {}) const;
  /// Returns canonical bytes. An error names the field, but not the type.
  std::string from_json(TypeNumber type, const nlohmann::json& json,
                        const JsonContext& context = {}) const;

  /// False if any float or double is NaN or infinite. It checks the whole message as it goes.
  bool all_finite(TypeNumber type, std::string_view bytes) const;
  /// For a player's input: throws, naming the field, if the message is malformed, or holds a number
  /// that is not finite or that no enumerator of its described enum has, or structs that lie deeper
  /// than `nesting`.
  void check_values(TypeNumber type, std::string_view bytes,
                    std::size_t nesting = max_nesting) const;
  /// A plausible message, which depends only on the arguments: small numbers, short strings and
  /// containers, and ids from `entities`.
  std::string random_message(TypeNumber type, std::uint64_t seed,
                             std::span<const EntityId> entities) const;

 private:
  std::shared_ptr<const WireTables> tables_;
};

/// "component", "command", "event", "join data" or "input".
const char* name_of(TypeKind kind);

}  // namespace tickwire::detail
