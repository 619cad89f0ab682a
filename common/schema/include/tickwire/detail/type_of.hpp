// Builds the TypeInfo of a C++ type, or says in one line why it cannot.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <boost/describe/bases.hpp>
#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <boost/describe/enumerators.hpp>
#include <boost/describe/members.hpp>

#include "tickwire/adapter.hpp"
#include "tickwire/detail/type_info.hpp"
#include "tickwire/entity_id.hpp"

namespace tickwire::detail {

template <class T>
const TypeInfo& type_of();

template <class T, template <class...> class Template>
inline constexpr bool is_instance_of = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_instance_of<Template<Arguments...>, Template> = true;

template <class T>
inline constexpr bool is_std_array = false;
template <class Item, std::size_t Length>
inline constexpr bool is_std_array<std::array<Item, Length>> = true;

template <class T>
concept AdaptedType = requires(const T& value) { Adapter<T>::from(Adapter<T>::to(value)); };

template <class T>
concept MapType = requires(T map, typename T::key_type key, typename T::mapped_type item) {
  map.insert_or_assign(std::move(key), std::move(item));
};

template <class T>
concept SequenceType = requires(T sequence) { sequence.emplace_back(); };

/// Only a sorted one, since equal values must have equal bytes.
template <class T>
concept SetType = std::same_as<typename T::key_type, typename T::value_type> &&
                  requires { typename T::key_compare; };

template <class T>
constexpr ValueKind integer_kind() {
  static_assert(sizeof(T) <= 8, "tickwire: an integer field has 64 bits at most");
  // Whether char is signed depends on the machine, and the wire must not.
  const bool is_signed = std::is_signed_v<T> || std::is_same_v<T, char>;
  const auto kind = (2 * std::countr_zero(sizeof(T))) + (is_signed ? 1 : 2);
  return std::is_same_v<T, bool> ? ValueKind::boolean : static_cast<ValueKind>(kind);
}

template <class T, class Member>
std::size_t offset_in(const T& object, const Member& member) {
  return static_cast<std::size_t>(reinterpret_cast<const char*>(std::addressof(member)) -
                                  reinterpret_cast<const char*>(std::addressof(object)));
}

/// Where `member` lies in a T, which is `Owner` or derives from it.
template <class T, class Member, class Owner>
std::size_t offset_of(Member Owner::* member) {
  const auto sample = std::make_unique<T>();
  return offset_in(*sample, (*sample).*member);
}

/// Initializes a member of any type. `const&&` makes it lose to a converting constructor, such as
/// std::optional's, where a tie would be ambiguous.
struct AnyMember {
  template <class T>
  operator T() const&&;
};

template <class T, std::size_t... Index>
constexpr bool takes_initializers(std::index_sequence<Index...>) {
  return requires { T{(static_cast<void>(Index), std::declval<AnyMember>())...}; };
}

/// Describe skips a member that is not listed, so count what the aggregate really has.
template <class T, template <class...> class List, class... Bases, class... Members>
constexpr bool lists_everything(List<Bases...>, List<Members...>) {
  using namespace boost::describe;
  constexpr std::size_t listed = sizeof...(Bases) + sizeof...(Members);
  if constexpr (std::is_aggregate_v<T>) {
    if (takes_initializers<T>(std::make_index_sequence<listed + 1>{})) return false;
  }
  return ([]<class Base>(Base*) {
    if constexpr (has_describe_members<Base>::value) {
      return lists_everything<Base>(describe_bases<Base, mod_any_access>{},
                                    describe_members<Base, mod_any_access>{});
    } else {
      return std::is_empty_v<Base>;
    }
  }(static_cast<typename Bases::type*>(nullptr)) &&
          ...);
}

template <class T, class Member, class Owner>
FieldInfo describe_field(const T& sample, const char* name, Member Owner::* member) {
  return {&type_of<Member>, name, offset_in(sample, sample.*member), &typeid(Owner)};
}

template <class Member, class Owner>
constexpr bool is_c_array(Member Owner::*) {
  return std::is_array_v<Member>;
}

template <class T, template <class...> class List, class... Members>
void describe_struct(TypeInfo& info, List<Members...>) {
  using namespace boost::describe;
  if constexpr ((is_c_array(Members::pointer) || ...)) {
    static_assert(sizeof(T) == 0, "tickwire: a field cannot be a C array; use std::array");
  } else {
    static_assert(lists_everything<T>(describe_bases<T, mod_any_access>{},
                                      describe_members<T, mod_any_access>{}),
                  "tickwire: BOOST_DESCRIBE_STRUCT leaves out a member or a base of this struct");
    const auto sample = std::make_unique<T>();
    static const std::array<FieldInfo, sizeof...(Members)> fields{
        describe_field(*sample, Members::name, Members::pointer)...};
    info.fields = fields;
  }
}

template <class T>
void describe_pair(TypeInfo& info) {
  const auto sample = std::make_unique<T>();
  static const std::array fields{describe_field(*sample, "first", &T::first),
                                 describe_field(*sample, "second", &T::second)};
  info.is_pair = true;
  info.fields = fields;
}

template <template <class...> class List, class... Enumerators>
void describe_enum(TypeInfo& info, List<Enumerators...>) {
  static constexpr std::array<EnumeratorInfo, sizeof...(Enumerators)> enumerators{
      EnumeratorInfo{Enumerators::name, static_cast<std::int64_t>(Enumerators::value)}...};
  info.enumerators = enumerators;
}

template <class T, std::size_t... Index>
void describe_variant(TypeInfo& info, std::index_sequence<Index...>) {
  static constexpr std::array alternatives{
      FieldInfo{&type_of<std::variant_alternative_t<Index, T>>}...};
  info.kind = ValueKind::variant;
  info.fields = alternatives;
  info.read = [](const void* from, ItemReader reader) {
    const T& value = *static_cast<const T*>(from);
    ((value.index() == Index ? reader(std::get_if<Index>(&value), nullptr, Index) : void()), ...);
  };
  info.add = [](void* to, std::size_t index, ItemWriter writer) {
    ((index == Index ? writer(&static_cast<T*>(to)->template emplace<Index>()) : void()), ...);
  };
}

template <class T, class Item = typename T::value_type>
void describe_vector(TypeInfo& info) {
  info.kind = ValueKind::vector;
  info.is_set = SetType<T>;
  info.has_nodes = !requires(const T& items) { items[0]; };
  info.item = &type_of<Item>;
  info.read = [](const void* from, ItemReader reader) {
    for (const Item& item : *static_cast<const T*>(from)) reader(&item);
  };
  info.add = [](void* to, std::size_t, ItemWriter writer) {
    T& items = *static_cast<T*>(to);
    if constexpr (std::is_same_v<Item, bool> || SetType<T>) {
      auto item = Item();
      writer(&item);
      items.insert(items.end(), std::move(item));
    } else {
      writer(&items.emplace_back());
    }
  };
  info.clear = [](void* to) { static_cast<T*>(to)->clear(); };
}

template <class T>
void describe_optional(TypeInfo& info) {
  info.kind = ValueKind::optional;
  info.item = &type_of<typename T::value_type>;
  info.read = [](const void* from, ItemReader reader) {
    if (const T& value = *static_cast<const T*>(from)) reader(&*value);
  };
  info.add = [](void* to, std::size_t, ItemWriter writer) {
    writer(&static_cast<T*>(to)->emplace());
  };
  info.clear = [](void* to) { static_cast<T*>(to)->reset(); };
}

template <class T>
void describe_map(TypeInfo& info) {
  info.kind = ValueKind::map;
  info.key = &type_of<typename T::key_type>;
  info.item = &type_of<typename T::mapped_type>;
  info.read = [](const void* from, ItemReader reader) {
    for (const auto& entry : *static_cast<const T*>(from)) reader(&entry.second, &entry.first);
  };
  info.add = [](void* to, std::size_t, ItemWriter writer) {
    auto key = typename T::key_type();
    auto item = typename T::mapped_type();
    writer(&item, &key);
    static_cast<T*>(to)->insert_or_assign(std::move(key), std::move(item));
  };
  info.clear = [](void* to) { static_cast<T*>(to)->clear(); };
}

template <class T>
void describe_adapted(TypeInfo& info) {
  using Item = std::remove_cvref_t<decltype(Adapter<T>::to(std::declval<const T&>()))>;
  info.kind = ValueKind::adapted;
  info.item = &type_of<Item>;
  info.read = [](const void* from, ItemReader reader) {
    const Item& item = Adapter<T>::to(*static_cast<const T*>(from));
    reader(&item);
  };
  info.add = [](void* to, std::size_t, ItemWriter writer) {
    Item item = Adapter<T>::to(*static_cast<const T*>(to));
    writer(&item);
    *static_cast<T*>(to) = Adapter<T>::from(std::move(item));
  };
}

template <class T>
void describe_shape(TypeInfo& info) {
  using namespace boost::describe;
  if constexpr (AdaptedType<T>) {
    describe_adapted<T>(info);
  } else if constexpr (std::is_integral_v<T>) {
    info.kind = info.storage = integer_kind<T>();
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    info.kind = info.storage = std::is_same_v<T, float> ? ValueKind::float32 : ValueKind::float64;
  } else if constexpr (std::is_same_v<T, EntityId>) {
    info.kind = info.storage = ValueKind::entity;
  } else if constexpr (std::is_enum_v<T>) {
    info.kind = ValueKind::enumeration;
    info.storage = integer_kind<std::underlying_type_t<T>>();
    if constexpr (has_describe_enumerators<T>::value)
      describe_enum(info, describe_enumerators<T>{});
  } else if constexpr (std::is_same_v<T, std::string>) {
    info.kind = ValueKind::string;
  } else if constexpr (is_std_array<T>) {
    info.kind = ValueKind::array;
    info.item = &type_of<typename T::value_type>;
    info.length = std::tuple_size_v<T>;
  } else if constexpr (is_instance_of<T, std::optional>) {
    describe_optional<T>(info);
  } else if constexpr (is_instance_of<T, std::variant>) {
    describe_variant<T>(info, std::make_index_sequence<std::variant_size_v<T>>{});
  } else if constexpr (has_describe_members<T>::value && !std::is_union_v<T>) {
    describe_struct<T>(info, describe_members < T, mod_any_access | mod_inherited > {});
  } else if constexpr (is_instance_of<T, std::pair>) {
    describe_pair<T>(info);
  } else if constexpr (SequenceType<T> || SetType<T>) {
    describe_vector<T>(info);
  } else if constexpr (MapType<T>) {
    describe_map<T>(info);
  } else {
    static_assert(std::is_empty_v<T>,
                  "tickwire: this type is not described; put BOOST_DESCRIBE_STRUCT in the type's "
                  "own namespace, or specialize tickwire::Adapter. For a std::tuple use a "
                  "struct, and for an unordered_set a std::set");
  }
}

template <class T>
const TypeInfo& type_of() {
  static const TypeInfo described = [] {
    TypeInfo info;
    if constexpr (is_handle<T>) {
      static_assert(
          sizeof(T) == 0,
          "tickwire: a field cannot be an Entity or a Player; store its EntityId or PlayerId");
    } else if constexpr (std::is_default_constructible_v<T> && std::is_copy_constructible_v<T> &&
                         std::is_copy_assignable_v<T>) {
      info.cpp = &component_type<T>();
      info.assign = [](void* to, const void* from) {
        *static_cast<T*>(to) = *static_cast<const T*>(from);
      };
      describe_shape<T>(info);
    } else {
      static_assert(sizeof(T) == 0,
                    "tickwire: a type in the schema must be default-constructible and copyable; "
                    "declare any other with Schema::transient<T>()");
    }
    return info;
  }();
  return described;
}

}  // namespace tickwire::detail
