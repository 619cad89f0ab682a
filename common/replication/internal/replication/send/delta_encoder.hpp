#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "ecs/threads/workers.hpp"
#include "replication/send/row_scanner.hpp"

namespace tickwire::detail {

/// Brings the marked rows of channels up to date, and encodes their deltas, but for the turnover.
/// Threads share many channels, or the stripes of a large one. The bytes do not depend on that.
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

  /// Each channel at most once before `encode`.
  void add(Channel& channel, const Options& options);
  /// Encodes all that were added. Without `workers`, it uses this thread alone.
  void encode(const RowSource& source, Workers* workers);

  /// By type number: the bits that each component has taken in all the deltas so far.
  std::span<std::uint64_t> component_bits() const { return own_->scanner.component_bits(); }

 private:
  struct Job {
    Channel* channel;
    Options options;
  };
  /// What one thread works with.
  struct Lane {
    RowScanner scanner;
    std::vector<Slot> marked;
    Findings found;
  };
  struct Stripe {
    std::span<const Slot> slots;
    Findings found;
    ByFormat<Sections> columns;
  };

  void share(std::size_t jobs, const std::function<void(std::size_t, Lane&)>& job);
  void encode(std::span<const Job> jobs, Lane& lane);
  void encode(const Job& job, Lane& lane);
  void scan_table(const Job& job, std::size_t position, Lane& lane);
  void scan_in_stripes(const Job& job, std::size_t position, std::span<const Slot> marked,
                       std::size_t stripes, Lane& lane);

  // Of the running `encode`.
  const RowSource* source_ = nullptr;
  Workers* workers_ = nullptr;

  // A large channel can have stripes, and the small ones are shared out whole.
  std::vector<Job> large_;
  std::vector<Job> small_;
  // Where each batch of the small ones ends.
  std::vector<std::size_t> batch_ends_;
  std::size_t batch_entities_ = 0;
  std::vector<Stripe> stripes_;
  // For all that is not shared out. Each of the others is made by the thread that first has it.
  std::unique_ptr<Lane> own_;
  std::vector<std::unique_ptr<Lane>> lanes_;
};

}  // namespace tickwire::detail
