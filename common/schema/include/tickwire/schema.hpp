#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <numbers>
#include <string_view>
#include <type_traits>

#include "tickwire/adapter.hpp"
#include "tickwire/audience.hpp"
#include "tickwire/detail/type_of.hpp"
#include "tickwire/entity_id.hpp"
#include "tickwire/error.hpp"
#include "tickwire/key.hpp"

namespace tickwire {
class Entity;

namespace detail {

/// The numbers of v1::Type::Kind.
enum class TypeKind : std::uint8_t { component, command, event, join, input };

/// The numbers of v1::Motion::Kind.
enum class MotionKind : std::uint8_t { angle = 1, quaternion, snap };

struct Declaration;
struct Declarations;

/// The component that holds a player's input, with its type erased.
struct InputType {
  TypeRef info;
  void (*give)(Entity entity, const void* value, const void* previous, PlayerId player);
  PlayerId (*player_of)(const void* input);
};
/// Has the InputType for a command. It is defined in input.hpp.
template <class T>
struct InputOf;

/// The offset of a member in its struct, then of a member in that member.
using MemberPath = std::initializer_list<std::size_t>;

void declare_precision(Declaration& type, MemberPath path, double step);
void declare_position(Declaration& type, MemberPath x, MemberPath y);
void declare_motion(Declaration& type, std::size_t offset, MotionKind kind, double amount);
void declare_rate(Declaration& type, double per_second);
void declare_former_name(Declaration& type, std::string_view name);
void declare_former_name(Declaration& type, std::size_t offset, std::string_view name);
void declare_each_tick(Declaration& type, const InputType& input);
void declare_predicted(Declaration& type);
void declare_server_only(Declaration& type);
void declare_owner_only(Declaration& type);
void declare_transient(Declaration& type);

/// What can be said of every declared type. Each call returns the options, so calls chain.
template <class T, class Options>
class CommonOptions {
 public:
  /// Sends every float and double in T as a multiple of `step`, which saves bytes. They arrive
  /// within half a step. Throws unless `step` is between 1e-15 and 1e15.
  Options precision(double step) const {
    declare_precision(*type_, {}, step);
    return self();
  }
  /// The same for one field and all that is inside it. The most specific precision wins.
  template <class Field, class Owner>
    requires std::is_base_of_v<Owner, T>
  Options precision(Field Owner::* field, double step) const {
    declare_precision(*type_, {offset_of<T>(field)}, step);
    return self();
  }
  /// The same for a field of a field: `precision(&Body::at, &Vec3::z, 0.5)`.
  template <class Field, class Owner, class Inner, class InnerOwner>
    requires std::is_base_of_v<Owner, T> && std::is_base_of_v<InnerOwner, Field>
  Options precision(Field Owner::* field, Inner InnerOwner::* inner, double step) const {
    declare_precision(*type_, {offset_of<T>(field), offset_of<Field>(inner)}, step);
    return self();
  }

  /// Also matches saves and peers that know this type as `name`.
  Options formerly(std::string_view name) const {
    declare_former_name(*type_, name);
    return self();
  }
  /// Also matches saves and peers that know `field` as `name`.
  template <class Field, class Owner>
    requires std::is_base_of_v<Owner, T>
  Options formerly(Field Owner::* field, std::string_view name) const {
    declare_former_name(*type_, offset_of<T>(field), name);
    return self();
  }

 protected:
  Declaration& declaration() const { return *type_; }

 private:
  friend Options;
  explicit CommonOptions(Declaration& type) : type_(&type) {}
  Options self() const { return static_cast<const Options&>(*this); }

  Declaration* type_;
};

}  // namespace detail

/// Says more about a command, an event, join data or an input. Valid while its schema is.
template <class T>
class MessageOptions : public detail::CommonOptions<T, MessageOptions<T>> {
 public:
  /// Makes a command the players' input: clients send one for each tick, and systems read it as an
  /// `Input<T>`. A game can have one such command. Throws if T is not a command.
  MessageOptions each_tick() const {
    if constexpr (requires { detail::InputOf<T>::type; }) {
      detail::declare_each_tick(this->declaration(), detail::InputOf<T>::type);
    } else {
      static_assert(sizeof(T) == 0, "tickwire: each_tick needs <tickwire/input.hpp>");
    }
    return *this;
  }

 private:
  friend class Schema;
  explicit MessageOptions(detail::Declaration& type)
      : detail::CommonOptions<T, MessageOptions>(type) {}
};

/// Says more about a component. Valid while its schema is.
template <class T>
class ComponentOptions : public detail::CommonOptions<T, ComponentOptions<T>> {
 public:
  /// Names the two numbers that place the entity on the room's grid.
  template <class X, class XOwner, class Y, class YOwner>
    requires std::is_base_of_v<XOwner, T> && std::is_base_of_v<YOwner, T>
  ComponentOptions position(X XOwner::* x, Y YOwner::* y) const {
    detail::declare_position(this->declaration(), {detail::offset_of<T>(x)},
                             {detail::offset_of<T>(y)});
    return *this;
  }
  /// The position is the first two numbers of `field`: `position(&Body::at)`.
  template <class Field, class Owner>
    requires std::is_base_of_v<Owner, T>
  ComponentOptions position(Field Owner::* field) const {
    detail::declare_position(this->declaration(), {detail::offset_of<T>(field)}, {});
    return *this;
  }
  /// The position is two members of `field`: `position(&Body::at, &Vec3::x, &Vec3::z)`.
  template <class Field, class Owner, class Number, class InnerOwner>
    requires std::is_base_of_v<Owner, T> && std::is_base_of_v<InnerOwner, Field>
  ComponentOptions position(Field Owner::* field, Number InnerOwner::* x,
                            Number InnerOwner::* y) const {
    const std::size_t outer = detail::offset_of<T>(field);
    detail::declare_position(this->declaration(), {outer, detail::offset_of<Field>(x)},
                             {outer, detail::offset_of<Field>(y)});
    return *this;
  }

  /// Says that a float or double is an angle, so clients interpolate it the short way round, and
  /// one with a precision stays cheap when it wraps. For degrees, `full_turn` is 360.
  template <class Field, class Owner>
    requires std::is_base_of_v<Owner, T>
  ComponentOptions angle(Field Owner::* field, double full_turn = 2 * std::numbers::pi) const {
    return moves(detail::offset_of<T>(field), detail::MotionKind::angle, full_turn);
  }
  /// Says that a field of four floats or doubles is a unit quaternion, so clients interpolate it
  /// along the shorter arc, and it stays cheap when all four change their sign.
  template <class Field, class Owner>
    requires std::is_base_of_v<Owner, T>
  ComponentOptions quaternion(Field Owner::* field) const {
    return moves(detail::offset_of<T>(field), detail::MotionKind::quaternion, 0);
  }
  /// When this field, a number or a struct or array of numbers, changes by more than `distance`
  /// from one tick to the next, clients let the whole component jump instead of gliding.
  template <class Field, class Owner>
    requires std::is_base_of_v<Owner, T>
  ComponentOptions snap_over(Field Owner::* field, double distance) const {
    return moves(detail::offset_of<T>(field), detail::MotionKind::snap, distance);
  }

  /// Clients get its changes only about this many times a second, and keep the last value in
  /// between. That it is added or removed still goes out at once. Throws unless it is positive.
  ComponentOptions rate(double per_second) const {
    detail::declare_rate(this->declaration(), per_second);
    return *this;
  }

  /// A client's View shows it as the shared systems predict it, on the entities that the player
  /// owns. It cannot be server-only or have a rate.
  ComponentOptions predicted() const {
    detail::declare_predicted(this->declaration());
    return *this;
  }

  /// It is saved, but no client learns of it.
  ComponentOptions server_only() const {
    detail::declare_server_only(this->declaration());
    return *this;
  }
  /// Among players, only the entity's owner receives it.
  ComponentOptions owner_only() const {
    detail::declare_owner_only(this->declaration());
    return *this;
  }
  /// It is replicated, but saves leave it out.
  ComponentOptions transient() const {
    detail::declare_transient(this->declaration());
    return *this;
  }

 private:
  friend class Schema;
  explicit ComponentOptions(detail::Declaration& type)
      : detail::CommonOptions<T, ComponentOptions>(type) {}

  ComponentOptions moves(std::size_t offset, detail::MotionKind kind, double amount) const {
    detail::declare_motion(this->declaration(), offset, kind, amount);
    return *this;
  }
};

/// The types that a game replicates and saves. Peers and saves match them by name, so the order of
/// declarations means nothing. Declaring a type or a name twice within one kind throws. A name is
/// printable text without a colon.
class Schema {
 public:
  /// `game` names the game to clients and in files.
  explicit Schema(std::string_view game);
  Schema(const Schema& other);
  Schema& operator=(const Schema& other);
  ~Schema();

  /// The name given to the constructor.
  std::string_view game() const;
  /// Sets the text, such as a version or a commit, by which recordings tell builds apart.
  Schema& build(std::string_view text);
  /// That text; empty by default.
  std::string_view build() const;

  /// Replicates and saves T: unnamed, under any name, and as the component of a relation.
  template <class T>
  ComponentOptions<T> component(std::string_view name) {
    return ComponentOptions<T>{declare(detail::TypeKind::component, detail::type_of<T>(), name)};
  }
  /// Lets players send a T.
  template <class T>
  MessageOptions<T> command(std::string_view name) {
    return MessageOptions<T>{declare(detail::TypeKind::command, detail::type_of<T>(), name)};
  }
  /// Lets the room send a T to clients.
  template <class T>
  MessageOptions<T> event(std::string_view name) {
    return MessageOptions<T>{declare(detail::TypeKind::event, detail::type_of<T>(), name)};
  }
  /// Lets a player bring a T when it joins.
  template <class T>
  MessageOptions<T> join(std::string_view name) {
    return MessageOptions<T>{declare(detail::TypeKind::join, detail::type_of<T>(), name)};
  }
  /// Lets the server's own program post a T to a room. No client learns of it.
  template <class T>
  MessageOptions<T> input(std::string_view name) {
    return MessageOptions<T>{declare(detail::TypeKind::input, detail::type_of<T>(), name)};
  }

  /// Lets saves leave out components of type T, which need not be described or copyable.
  template <class T>
  Schema& transient() {
    return add_transient(detail::stored_type<T>());
  }

  /// Keeps from all clients the T that `set_named` gives this name, or a tuple that begins with it.
  /// T must already be declared as a component.
  template <class T>
  Schema& server_only_named(const Key& name) {
    return restrict_name(detail::stored_type<T>(), name, true);
  }
  /// The same, but only from the players that do not own the entity.
  template <class T>
  Schema& owner_only_named(const Key& name) {
    return restrict_name(detail::stored_type<T>(), name, false);
  }
  /// Keeps from clients this tag, and every tuple that begins with it.
  Schema& server_only_tag(const Key& tag);
  /// Keeps from clients the relations with this tag, or with a tuple that begins with it.
  Schema& server_only_relation(const Key& tag);

  /// Gives a former name to a field of any struct, wherever that struct is used.
  template <class Field, class Owner>
  Schema& formerly(Field Owner::* field, std::string_view name) {
    return rename_field(detail::type_of<Owner>(), detail::offset_of<Owner>(field), name);
  }
  /// Gives a former name to an enumerator of a described enum.
  template <class Enum>
    requires std::is_enum_v<Enum>
  Schema& formerly(Enum enumerator, std::string_view name) {
    return rename_enumerator(detail::type_of<Enum>(), static_cast<std::int64_t>(enumerator), name);
  }
  /// Gives a former C++ name, without its namespace, to a type that is a variant's alternative.
  template <class Alternative>
  Schema& formerly(std::string_view name) {
    return rename_alternative(detail::type_of<Alternative>(), name);
  }

 private:
  friend struct detail::Declarations;

  detail::Declaration& declare(detail::TypeKind kind, const detail::TypeInfo& type,
                               std::string_view name);
  Schema& add_transient(const detail::ComponentType& type);
  Schema& restrict_name(const detail::ComponentType& type, const Key& name, bool server_only);
  Schema& rename_field(const detail::TypeInfo& type, std::size_t offset, std::string_view name);
  Schema& rename_enumerator(const detail::TypeInfo& type, std::int64_t number,
                            std::string_view name);
  Schema& rename_alternative(const detail::TypeInfo& type, std::string_view name);

  std::unique_ptr<detail::Declarations> declarations_;
};

}  // namespace tickwire
