// A small game, a small memory limit, and the means to forge what its readers read.
#pragma once

#include <gmock/gmock.h>

#include <array>
#include <string>
#include <vector>

#include "heap_peak.hpp"
#include "replication/codec/framing.hpp"
#include "schema/typed/local_schema.hpp"
#include "support/scratch_folder.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::test {

using testing::HasSubstr;

inline constexpr std::size_t small_limit = std::size_t{2} << 20U;
inline const std::string over_the_limit = " is too large for the memory limit of 2 MiB";

/// Two bytes on the wire, and 16 KiB in memory.
struct Slab {
  std::array<std::int64_t, 2048> cells{};
};
BOOST_DESCRIBE_STRUCT(Slab, (), (cells))

enum SlabType : std::uint32_t { int_type, slab_type, slabs_type, text_type, slab_event_type };

inline Schema slab_schema() {
  Schema schema{"slabs"};
  schema.component<int>("int");
  schema.component<Slab>("Slab");
  schema.component<std::vector<Slab>>("Slabs");
  schema.component<std::string>("Text");
  schema.event<Slab>("Fell");
  return schema;
}

inline std::string repeated(std::string_view piece, std::size_t count) {
  std::string text;
  text.reserve(piece.size() * count);
  while (count-- > 0) text += piece;
  return text;
}

/// A zstd frame of 32 KiB that holds 1 GiB of zeros, and does not say so.
inline std::string zstd_bomb() {
  using namespace std::string_view_literals;
  // The magic number and a window of 128 KiB, then blocks that each repeat a byte to fill it.
  return std::string("\x28\xB5\x2F\xFD\x00\x38"sv) + repeated("\x02\x00\x10\x00"sv, 8191) +
         std::string("\x03\x00\x10\x00"sv);
}

inline v1::Welcome slab_welcome() {
  v1::Welcome welcome;
  welcome.set_version(detail::protocol_version);
  welcome.set_tick_rate(60);
  detail::LocalSchema(slab_schema(), detail::SchemaForm::client)
      .wire()
      .to_proto(*welcome.mutable_schema());
  return welcome;
}

inline v1::Tick empty_snapshot() {
  v1::Tick tick;
  tick.mutable_snapshot();
  return tick;
}

inline v1::Entity& add_entity(v1::Tick& tick, std::uint64_t id, std::uint32_t slot,
                              std::uint32_t group = 0) {
  if (tick.sections().empty() || tick.sections().rbegin()->group() != group) {
    tick.add_sections()->set_group(group);
  }
  v1::Entity& entity = *tick.mutable_sections()->rbegin()->add_entered();
  entity.set_id(id);
  entity.set_slot(slot);
  return entity;
}

inline v1::Part& add_part(v1::Entity& entity, std::uint32_t type, const std::string& value = {}) {
  v1::Part& part = *entity.add_parts();
  part.set_type(type);
  part.set_value(value);
  return part;
}

/// The message of the Error that `read` throws. It must stay within a few times the limit: each
/// stage of a reader may hold that much, and a vector that grows holds its old items and its new.
inline std::string refusal_of(const std::function<void()>& read) {
  std::string message = "it was accepted";
  const std::size_t peak = heap_peak_of([&] {
    try {
      read();
    } catch (const Error& error) {
      message = error.what();
    }
  });
  EXPECT_GT(peak, 0U) << "nothing was counted";
  EXPECT_LT(peak, 4 * small_limit) << message;
  return message;
}

}  // namespace tickwire::test
