#include "replication/send/delta_encoder.hpp"

#include <algorithm>
#include <iterator>

namespace tickwire::detail {
namespace {

// About a fifth of a millisecond's work. Less than two of these is not worth waking a thread for.
constexpr std::size_t stripe_rows = 16384;
// A scan waits for memory at each page, which costs as much as this many rows.
constexpr std::size_t rows_per_page = 12;
constexpr std::size_t batch_entities = stripe_rows / 4;

bool is_large(const Channel& channel) { return channel.group.size() >= 2 * stripe_rows; }

void stamp_shapes(const Channel& channel, Channel::History& history) {
  ++history.version;
  const auto stamp = [&](Slot slot) { history.shapes.stamp(slot, history.version); };
  for (const Occupant& gone : channel.destroyed) stamp(gone.slot);
  for (const Occupant& gone : channel.departed) stamp(gone.slot);
  for (const Slot slot : channel.entered) stamp(slot);
  for (const PartChange& change : channel.changed) stamp(change.slot);
}

void note_changed_rows(Channel& channel, std::size_t position, std::span<const Slot> slots,
                       bool lists_rows) {
  if (channel.history) {
    ChangeStamps& stamps = channel.history->values[channel.group.tables()[position].part().type];
    for (const Slot slot : slots) stamps.stamp(slot, channel.history->version);
  }
  if (!lists_rows) return;
  for (const Slot slot : slots) channel.changed_ids.push_back(channel.group.ids()[slot]);
  channel.changed_rows.push_back({position, channel.changed_ids.size()});
}

}  // namespace

DeltaEncoder::DeltaEncoder(const WireSchema& schema)
    : own_(std::make_unique<Lane>(Lane{RowScanner(schema.types().size())})) {}

void DeltaEncoder::add(Channel& channel, const Options& options) {
  if (is_large(channel)) return large_.push_back({&channel, options});
  small_.push_back({&channel, options});
  batch_entities_ += channel.group.size();
  if (batch_entities_ < batch_entities) return;
  batch_ends_.push_back(small_.size());
  batch_entities_ = 0;
}

void DeltaEncoder::encode(const RowSource& source, Workers* workers) {
  source_ = &source;
  workers_ = workers;
  const auto forget = [](DeltaEncoder* self) {
    self->large_.clear();
    self->small_.clear();
    self->batch_ends_.clear();
    self->batch_entities_ = 0;
  };
  const std::unique_ptr<DeltaEncoder, decltype(forget)> done(this, forget);
  encode(large_, *own_);
  if (batch_ends_.size() * batch_entities < 2 * stripe_rows) return encode(small_, *own_);
  batch_ends_.push_back(small_.size());
  share(batch_ends_.size(), [&](std::size_t batch, Lane& lane) {
    const std::size_t begin = batch == 0 ? 0 : batch_ends_[batch - 1];
    encode(std::span(small_).subspan(begin, batch_ends_[batch] - begin), lane);
  });
}

void DeltaEncoder::share(std::size_t jobs, const std::function<void(std::size_t, Lane&)>& job) {
  const std::span<std::uint64_t> bits = component_bits();
  lanes_.resize(workers_ != nullptr ? workers_->threads() : 1);
  const Workers::Job on_lane = [&](std::size_t number, std::size_t lane) {
    if (!lanes_[lane]) lanes_[lane] = std::make_unique<Lane>(Lane{RowScanner(bits.size())});
    job(number, *lanes_[lane]);
  };
  if (workers_ != nullptr) workers_->run(jobs, on_lane);
  for (std::size_t number = 0; workers_ == nullptr && number < jobs; ++number) on_lane(number, 0);
  for (const auto& lane : lanes_) {
    for (std::size_t type = 0; lane && type < bits.size(); ++type) {
      bits[type] += std::exchange(lane->scanner.component_bits()[type], 0);
    }
  }
}

void DeltaEncoder::encode(std::span<const Job> jobs, Lane& lane) {
  each_fetched(
      jobs,
      [](const Job& job) {
        fetch_early(job.channel, sizeof(Channel));
        job.channel->group.tables().fetch();
      },
      [](const Job& job) {
        const Group& group = job.channel->group;
        fetch_early(group.ids().data(), std::min<std::size_t>(group.ids().size_bytes(), 512));
        if (group.tables().are_many()) return;
        for (const Table& table : group.tables()) {
          if (table.has_marks()) table.fetch_first_pages();
        }
      },
      [&](const Job& job) { encode(job, lane); });
}

void DeltaEncoder::encode(const Job& job, Lane& lane) {
  Channel& channel = *job.channel;
  const Options& options = job.options;
  Group& group = channel.group;
  const auto write_changes = [&](std::span<const PartChange> changes) {
    if (changes.empty()) return;
    lane.scanner.to_writers(options.formats,
                            [&](SectionWriter& out, Format) { out.changed(group, changes); });
  };
  if (channel.history) stamp_shapes(channel, *channel.history);
  lane.found.any = channel.has_turnover || !channel.changed.empty();
  group.prune();
  write_changes(channel.changed);
  channel.awaits_sample = false;
  for (std::size_t position = 0; position < group.tables().size(); ++position) {
    const Table& table = group.tables()[position];
    if (!table.has_marks()) continue;
    if (options.resting != nullptr && is_resting(*options.resting, table)) {
      channel.awaits_sample = true;
    } else {
      scan_table(job, position, lane);
    }
  }
  write_changes(lane.found.edits);
  lane.found.edits.clear();
  const bool unchecked = channel.unchecked || lane.found.any;
  channel.unchecked = unchecked && !options.checksum_due;
  lane.scanner.to_writers(options.formats, [&](SectionWriter& out, Format format) {
    if (unchecked && options.checksum_due) out.checksum(group.checksum());
    out.finish(channel.delta[format]);
  });
}

void DeltaEncoder::scan_table(const Job& job, std::size_t position, Lane& lane) {
  Channel& channel = *job.channel;
  Table& table = channel.group.tables()[position];
  const std::size_t pages = table.marked_pages();
  const std::span<const Slot> marked = table.take_marks(lane.marked);
  const std::size_t stripes = std::min(marked.size() / RowSource::batch_rows,
                                       (marked.size() + rows_per_page * pages) / stripe_rows);
  lane.found.lists_slots = job.options.lists_rows || channel.history;
  lane.found.slots.clear();
  if (stripes > 1 && is_large(channel)) {
    scan_in_stripes(job, position, marked, stripes, lane);
  } else {
    lane.scanner.scan(channel, position, marked, *source_, job.options.formats, lane.found);
  }
  note_changed_rows(channel, position, lane.found.slots, job.options.lists_rows);
}

void DeltaEncoder::scan_in_stripes(const Job& job, std::size_t position,
                                   std::span<const Slot> marked, std::size_t stripes, Lane& lane) {
  stripes_.resize(stripes);
  const std::size_t total = marked.size();
  for (std::size_t i = 0; i < stripes_.size(); ++i) {
    std::size_t count = total * (i + 1) / stripes - (total - marked.size());
    // No two share a page.
    const Slot page = marked[count - 1] / Table::page_slots;
    while (count < marked.size() && marked[count] / Table::page_slots == page) ++count;
    stripes_[i] = {marked.first(count), {.lists_slots = lane.found.lists_slots}};
    marked = marked.subspan(count);
  }
  const Options& options = job.options;
  const Group& group = job.channel->group;
  const bool hashes = options.checksum_due && std::ranges::count(options.formats.values, true) > 0;
  share(stripes_.size(), [&](std::size_t number, Lane& helper) {
    Stripe& stripe = stripes_[number];
    helper.scanner.scan(*job.channel, position, stripe.slots, *source_, options.formats,
                        stripe.found);
    helper.scanner.to_writers(options.formats, [&](SectionWriter& out, Format format) {
      out.finish(stripe.columns[format]);
    });
    if (hashes)
      group.tables()[position].checksum(group.ids(), stripe.slots.front(), stripe.slots.back());
  });
  for (Stripe& stripe : stripes_) {
    lane.scanner.to_writers(options.formats, [&](SectionWriter& out, Format format) {
      out.append_columns(stripe.columns[format]);
    });
    Findings& found = lane.found;
    found.any = found.any || stripe.found.any;
    std::ranges::move(stripe.found.edits, std::back_inserter(found.edits));
    found.slots.insert(found.slots.end(), stripe.found.slots.begin(), stripe.found.slots.end());
  }
  stripes_.clear();
}

}  // namespace tickwire::detail
