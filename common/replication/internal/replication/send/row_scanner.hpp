#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "replication/send/channel.hpp"

namespace tickwire::detail {

/// Where the present values of a channel's rows are. Several threads may read at once.
class RowSource {
 public:
  /// No call reads more rows than this.
  static constexpr std::size_t batch_rows = 256;

  /// Writes the lanes of each row to `lanes`.
  virtual void read(const Channel& channel, const Table& table, std::span<const Slot> slots,
                    std::int64_t* lanes) const = 0;
  /// The rest of one row. It may put it in `scratch`.
  virtual std::string_view rest(const Channel& channel, const Table& table, Slot slot,
                                std::string& scratch) const = 0;

 protected:
  ~RowSource() = default;
};

/// What a scan has changed, besides the rows themselves.
struct Findings {
  bool any = false;
  /// The rows whose rest has changed.
  std::vector<PartChange> edits;
  /// Only if `lists_slots`: all the rows that have changed.
  bool lists_slots = false;
  std::vector<Slot> slots;
};

/// One thread's share of encoding. It brings rows of a table up to date, and writes the changes of
/// their lanes as columns. It touches no other rows, and nothing else of their channel.
class RowScanner {
 public:
  explicit RowScanner(std::size_t types);

  /// Calls `write(SectionWriter&, Format)` for its writers of these formats.
  template <class Write>
  void to_writers(Formats formats, const Write& write) {
    for (const Format format : all_formats) {
      if (formats[format]) write(*writers_[format], format);
    }
  }
  /// `slots` rise. `position` is the table's place in its group.
  void scan(Channel& channel, std::size_t position, std::span<const Slot> slots,
            const RowSource& source, Formats formats, Findings& found);
  /// By type number: the bits that its writers have spent on each component.
  std::span<std::uint64_t> component_bits() { return component_bits_; }

 private:
  void scan_batch(Channel& channel, Table& table, std::span<const Slot> slots,
                  const RowSource& source, Findings& found);

  std::vector<std::uint64_t> component_bits_;
  ByFormat<std::unique_ptr<SectionWriter>> writers_;
  // The block so far: the rows whose lanes changed, and their new lanes.
  std::vector<Slot> block_slots_;
  std::size_t block_size_ = 0;
  std::vector<std::int64_t> block_lanes_;
  ColumnBlock block_;
  std::string rest_;
};

}  // namespace tickwire::detail
