#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "replication/send/channel.hpp"

namespace tickwire::detail {

/// Where the present values of a channel's rows are.
class RowSource {
 public:
  /// No call reads more rows than this.
  static constexpr std::size_t batch_rows = 256;

  /// Writes the lanes of each row to `lanes`.
  virtual void read(const Channel& channel, const Table& table, std::span<const Slot> slots,
                    std::int64_t* lanes) = 0;
  /// The rest of one of those rows, by its position. Valid until the next call.
  virtual std::string_view rest(std::size_t row) = 0;

 protected:
  ~RowSource() = default;
};

/// Brings a channel's marked rows up to date, and encodes its delta, but for the turnover.
class DeltaEncoder {
 public:
  struct Options {
    Formats formats;
    bool checksum_due = false;
    /// Whether to fill in Channel::changed_rows.
    bool lists_rows = false;
    /// These components keep their marks for a later tick.
    const Resting* resting = nullptr;
  };

  explicit DeltaEncoder(const WireSchema& schema);

  void encode(Channel& channel, RowSource& source, const Options& options);
  /// By type number: the bits that each component has taken in all the deltas so far.
  std::span<std::uint64_t> component_bits() { return component_bits_; }
  std::span<const std::uint64_t> component_bits() const { return component_bits_; }

 private:
  template <class Write>
  void to_each_writer(const Write& write);
  void scan_table(Channel& channel, RowSource& source, std::size_t position);
  void scan_rows(Channel& channel, RowSource& source, std::size_t position,
                 std::span<const Slot> slots);
  void write_block(Channel& channel, std::size_t position);

  Options options_;
  std::vector<std::uint64_t> component_bits_;
  ByFormat<std::unique_ptr<SectionWriter>> writers_;

  std::vector<Slot> marked_;
  // The rows whose rest has changed.
  std::vector<PartChange> edits_;
  // The block so far: the rows whose lanes changed, and their new lanes.
  std::vector<Slot> block_slots_;
  std::size_t block_size_ = 0;
  std::vector<std::int64_t> block_lanes_;
  ColumnBlock block_;
};

}  // namespace tickwire::detail
