#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "replication/codec/column_codec.hpp"
#include "replication/send/channel.hpp"
#include "replication/send/routes.hpp"

namespace tickwire::detail {

/// The encodings that somebody is receiving.
struct Demand {
  bool packed = false;
  bool plain = false;
};

/// Brings a channel's marked rows up to date with the registry, and encodes its delta.
class DeltaEncoder {
 public:
  explicit DeltaEncoder(const Routes& routes)
      : routes_(routes), component_bytes_(routes.schema().types().size()) {}

  void encode(Channel& channel, Demand demand, bool checksum_due);
  /// By type number: what each component has taken in all the deltas so far.
  std::span<const std::uint64_t> component_bytes() const { return component_bytes_; }

 private:
  template <class Write>
  void to_each_writer(const Write& write);
  void scan_table(Group& group, std::size_t position);
  void scan_rows(Group& group, Table& table, const Pool& pool, std::span<const Slot> slots);
  void write_block(Table& table, std::size_t position);

  const Routes& routes_;
  Demand demand_;
  bool changed_ = false;
  std::vector<std::uint64_t> component_bytes_;
  SectionWriter packed_{{}, component_bytes_};
  SectionWriter plain_{{}, component_bytes_};
  ColumnWriter columns_;

  std::vector<Slot> marked_;
  // The block so far: the rows whose lanes changed, and their new lanes.
  std::vector<Slot> block_slots_;
  std::size_t block_size_ = 0;
  std::vector<std::int64_t> block_lanes_;
  std::string rest_;
};

}  // namespace tickwire::detail
