// A pass has one of two sources. Usually it follows the smallest required pool up to the size that
// this had at the start. With a filter, a required tag or inherited components it follows a list
// of ids, made at the start and tested again after any change.

#include "tickwire/detail/cursor.hpp"

#include <algorithm>
#include <numeric>

#include "query/matcher.hpp"
#include "query/needs.hpp"
#include "storage/pool_inline.hpp"

namespace tickwire::detail {
namespace {

bool is_required(const Column& column) { return column.need->kind == Need::Kind::required; }

bool is_conditional(const Column& column) {
  return column.need->kind == Need::Kind::optional || column.need->kind == Need::Kind::excluded;
}

std::size_t holder_count(const Column& column) {
  if (column.pool != nullptr) return column.pool->size();
  return column.tag != nullptr ? column.tag->origins.size() : 0;
}

}  // namespace

struct Cursor::List {
  std::vector<EntityId> ids;
  std::optional<Matcher> filter;
  /// Whether the registry changed after the list was made.
  bool stale = false;
};

/// What entities deep in a chain inherit, by column and entity.
struct Cursor::Memo {
  boost::unordered_flat_map<std::uint64_t, void*> values;
};

Cursor::Cursor(const Visit& visit, std::span<const Need> needs, Column* columns)
    : pass_(*visit.core),
      storage_(Storage::of(*visit.core)),
      columns_(columns, needs.size()),
      seen_(storage_.version()) {
  bool per_entity = !visit.system || visit.filter != nullptr;
  for (std::size_t i = 0; i < needs.size(); ++i) {
    columns[i].first = nullptr;
    columns[i].need = &needs[i];
    columns[i].pool = nullptr;
    columns[i].tag = nullptr;
    if (needs[i].writes) storage_.require_writable();
    per_entity |= needs[i].is_of_entity();
  }
  resolve();
  if (!per_entity) {
    once_ = true;
    end_ = 1;
    return;
  }

  bool needs_list = visit.filter != nullptr;
  for (Column& column : columns_) {
    if (!is_required(column)) continue;
    if (holder_count(column) == 0) return;
    needs_list = needs_list || column.pool == nullptr || may_inherit(column);
    if (column.pool == nullptr) continue;
    column.end = static_cast<std::uint32_t>(column.pool->entities().size());
    if (lead_ == nullptr || column.pool->size() < lead_->pool->size()) lead_ = &column;
  }
  if (needs_list || lead_ == nullptr) {
    lead_ = nullptr;
    make_list(visit.filter);
    return;
  }

  const Pool& lead = *lead_->pool;
  std::uint32_t pool_count = 0;
  aligned_ = lead.alignment().stamp != 0;
  for (const Column& column : columns_) {
    if (!is_required(column)) continue;
    const auto same = [&](const Column& other) {
      return is_required(other) && other.pool == column.pool;
    };
    pool_count += &*std::find_if(columns_.begin(), columns_.end(), same) == &column ? 1 : 0;
    aligned_ = aligned_ && column.pool->alignment().stamp == lead.alignment().stamp;
  }
  aligned_ = aligned_ && pool_count == lead.alignment().pools;
  end_ = aligned_ ? lead.alignment().length : lead_->end;
}

Cursor::~Cursor() {
  for (const Column& column : columns_) {
    if (column.pool != nullptr && column.need->writes) --column.pool->use().writers;
  }
}

// Nothing is freed during a pass, so only what was missing needs another look.
void Cursor::resolve() {
  for (Column& column : columns_) {
    const Need& need = *column.need;
    if (column.pool == nullptr) {
      column.pool = pool_of(storage_, need);
      if (column.pool != nullptr && need.writes && column.pool->use().writers++ == 0) {
        ++column.pool->use().writing_round;
        column.pool->marks().wake_followers();
      }
    }
    if (need.type == nullptr && need.name.data() != nullptr && column.tag == nullptr) {
      column.tag = storage_.edges().find_label(EdgeKind::tag, nullptr, need.name);
    }
  }
}

bool Cursor::may_inherit(const Column& column) const {
  const auto& parents = storage_.edges().inheritance().targets;
  if (column.need->own || parents.empty()) return false;
  if (column.pool == nullptr) return true;
  const Pool& pool = *column.pool;
  if (pool.size() < parents.size()) {
    return std::any_of(pool.entities().begin(), pool.entities().end(),
                       [&](std::uint32_t index) { return parents.contains(index); });
  }
  return std::any_of(parents.begin(), parents.end(),
                     [&](const auto& parent) { return pool.position(parent.first) != Pool::none; });
}

void Cursor::make_list(const Query* filter) {
  list_ = std::make_unique<List>();
  std::size_t fewest = Matcher::everything;
  if (filter != nullptr) fewest = list_->filter.emplace(storage_, *filter).estimate();
  const bool skips_global =
      fewest == Matcher::everything && std::none_of(columns_.begin(), columns_.end(), is_required);
  const Column* source = nullptr;
  for (const Column& column : columns_) {
    if (!is_required(column)) continue;
    const std::size_t heirs = may_inherit(column) ? storage_.edges().inheritance().edge_count : 0;
    if (holder_count(column) + heirs >= fewest) continue;
    fewest = holder_count(column) + heirs;
    source = &column;
  }

  std::vector<std::uint32_t> candidates;
  if (source == nullptr) {
    candidates = list_->filter ? list_->filter->candidates() : Matcher(storage_, {}).candidates();
  } else if (source->pool != nullptr && !may_inherit(*source)) {
    candidates.assign(source->pool->entities().begin(), source->pool->entities().end());
  } else {
    const Need& need = *source->need;
    const Query term =
        need.type != nullptr ? Terms::component(*need.type, name_of(need)) : has_tag(need.name);
    candidates = Matcher(storage_, need.own ? term.own() : term).candidates();
  }
  list_->ids.reserve(candidates.size());
  for (const std::uint32_t index : candidates) {
    if (index == Pool::none || (index == 0 && skips_global)) continue;
    if (fits(index)) list_->ids.push_back(storage_.id_at(index));
  }
  end_ = static_cast<std::uint32_t>(list_->ids.size());
}

bool Cursor::fits(std::uint32_t index) {
  for (const Column& column : columns_) {
    if (is_required(column) && value_of(column, index) == nullptr) return false;
  }
  return !list_->filter || list_->filter->matches(index);
}

// A tag has no value, so any address stands for it.
void* Cursor::value_of(const Column& column, std::uint32_t index) {
  if (column.pool != nullptr) {
    if (void* value = column.pool->find(index)) return value;
  } else if (column.tag != nullptr && column.tag->origins.contains(index)) {
    return this;
  }
  if (column.need->own || storage_.edges().parent(index) == no_entity) return nullptr;
  return inherited(column, index);
}

void* Cursor::inherited(const Column& column, std::uint32_t index) {
  if (holder_count(column) == 0) return nullptr;
  constexpr int short_walk = 16;
  const Edges& edges = storage_.edges();
  const std::uint64_t prefix = static_cast<std::uint64_t>(&column - columns_.data()) << 32U;
  void* value = nullptr;
  int steps = 0;
  for (std::uint32_t at = edges.parent(index); at != no_entity && value == nullptr;
       at = edges.parent(at)) {
    if (++steps > short_walk && memo_) {
      if (const auto known = memo_->values.find(prefix | at); known != memo_->values.end()) {
        value = known->second;
        break;
      }
    }
    if (column.pool != nullptr) {
      value = column.pool->find(at);
    } else if (column.tag->origins.contains(at)) {
      value = this;
    }
  }
  if (steps <= short_walk) return value;
  // Remembering a long walk keeps a pass over a deep chain linear.
  if (!memo_) memo_ = std::make_unique<Memo>();
  for (; steps > 0; --steps) {
    index = edges.parent(index);
    memo_->values.emplace(prefix | index, value);
  }
  return value;
}

std::size_t Cursor::next(std::size_t visited) {
  if (visited < count_) {
    next_ = is_run_ ? start_ + static_cast<std::uint32_t>(visited) : sources_[visited];
  }
  const bool changed = storage_.version() != seen_;
  if (count_ > 0) stride_ = changed ? std::max(next_ - start_, 1U) : 2 * (next_ - start_);
  if (changed && next_ < end_) {
    seen_ = storage_.version();
    aligned_ = false;
    memo_.reset();
    resolve();
    if (list_) list_->stale = true;
    if (list_ && list_->filter) list_->filter->refresh();
  }
  for (count_ = 0; count_ == 0 && next_ < end_;) {
    start_ = next_;
    if (patience_ > 0) {
      --patience_;
    } else {
      count_ = once_ ? 1 : find_run();
      // A search in vain waits for memory, so it backs off.
      misses_ = count_ > 0 ? 0 : std::min(misses_ + 1, 32U);
      patience_ = misses_ / 2;
    }
    is_run_ = count_ > 0;
    next_ += count_;
    if (is_run_) break;
    const std::uint32_t limit = std::min(stride_, Column::gather_size);
    count_ = gather(list_ ? take_from_list(limit) : take_from_lead(limit));
    stride_ = 2 * limit;
  }
  if (count_ > 0) prepare_batch();
  return count_;
}

std::uint32_t Cursor::find_run() {
  if (lead_ == nullptr) return 0;
  const Pool& lead = *lead_->pool;
  entities_ = lead.entities().data() + next_;
  std::uint32_t length = std::min(end_ - next_, stride_);
  // Shorter runs cost more to find than to gather.
  const std::uint32_t enough = std::min(length, 16U);
  if (entities_[0] == Pool::none) return 0;
  for (Column& column : columns_) {
    if (!is_required(column)) continue;
    const Pool& pool = *column.pool;
    const bool aligned = aligned_ || &pool == &lead;
    const std::uint32_t position = aligned ? next_ : pool.position(entities_[0]);
    const std::uint32_t end = std::min(column.end, pool.capacity());
    if (position >= end) return 0;
    length = std::min(length, end - position);
    if (!aligned) length = common_length(entities_, pool.entities().data() + position, length);
    if (length < enough) return 0;
    column.first = pool.at(position);
  }
  const std::uint32_t* end = entities_ + length;
  if (lead.has_holes()) end = std::find(entities_, end, Pool::none);
  for (const Column& column : columns_) {
    if (!is_conditional(column) || holder_count(column) == 0) continue;
    end = std::find_if(entities_, end,
                       [&](std::uint32_t index) { return value_of(column, index) != nullptr; });
  }
  length = static_cast<std::uint32_t>(end - entities_);
  return length < enough ? 0 : length;
}

std::uint32_t Cursor::take_from_lead(std::uint32_t limit) {
  const std::uint32_t* const entities = lead_->pool->entities().data();
  const std::uint32_t end = std::min(end_, next_ + limit);
  std::uint32_t count = 0;
  if (!lead_->pool->has_holes()) {
    count = end - next_;
    std::copy_n(entities + next_, count, gathered_.data());
    std::iota(sources_.begin(), sources_.end(), std::exchange(next_, end));
    return count;
  }
  for (std::uint32_t position = next_; position < end; ++position) {
    gathered_[count] = entities[position];
    sources_[count] = position;
    count += entities[position] != Pool::none ? 1 : 0;
  }
  next_ = end;
  return count;
}

std::uint32_t Cursor::take_from_list(std::uint32_t limit) {
  std::uint32_t count = 0;
  for (const std::uint32_t end = std::min(end_, next_ + limit); next_ < end; ++next_) {
    const EntityId id = list_->ids[next_];
    if (list_->stale && !(storage_.alive(id) && fits(id.index()))) continue;
    gathered_[count] = id.index();
    sources_[count++] = next_;
  }
  return count;
}

// This and the next return a bit for each row that does not fit.
std::uint64_t Cursor::gather_required(Column& column, std::uint32_t count) {
  const Pool& pool = *column.pool;
  const std::uint32_t end = column.end;
  const std::uint32_t direct_end = std::min(end, pool.capacity());
  std::byte* const values = pool.values();
  const std::size_t size = pool.type().size;
  void** const rows = column.gathered.data();
  if (&pool == lead_->pool && count > 0 && next_ - start_ == count && next_ <= direct_end) {
    std::byte* value = values + start_ * size;
    for (std::size_t row = 0; row < count; ++row, value += size) rows[row] = value;
    return 0;
  }
  const std::span<const std::uint32_t> flat = pool.index().flat();
  const std::uint32_t* const entities = gathered_.data();
  std::uint64_t unfit = 0;
  for (std::size_t row = 0; row < count; ++row) {
    const std::uint32_t index = entities[row];
    const std::uint32_t position =
        index < flat.size() ? SparseIndex::position_in(flat[index]) : pool.position(index);
    if (position < direct_end) [[likely]] {
      rows[row] = values + position * size;
    } else if (position < end) {
      rows[row] = pool.at(position);
    } else {
      rows[row] = nullptr;
      unfit |= std::uint64_t{1} << row;
    }
  }
  return unfit;
}

std::uint64_t Cursor::gather_column(Column& column, std::uint32_t count) {
  if (is_required(column) && !list_) return gather_required(column, count);
  if (!is_required(column) && !is_conditional(column)) return 0;
  const bool excluded = column.need->kind == Need::Kind::excluded;
  std::uint64_t unfit = 0;
  for (std::uint32_t row = 0; row < count; ++row) {
    column.gathered[row] = value_of(column, gathered_[row]);
    if (excluded && column.gathered[row] != nullptr) unfit |= std::uint64_t{1} << row;
  }
  return unfit;
}

std::uint32_t Cursor::gather(std::uint32_t count) {
  entities_ = gathered_.data();
  std::uint64_t unfit = 0;
  for (Column& column : columns_) unfit |= gather_column(column, count);
  if (unfit == 0) return count;
  const auto keep_fit = [&](auto& rows) {
    std::uint32_t kept = 0;
    for (std::uint32_t row = 0; row < count; ++row) {
      rows[kept] = rows[row];
      kept += (~unfit >> row) & 1U;
    }
    return kept;
  };
  for (Column& column : columns_) {
    if (is_required(column) || column.need->kind == Need::Kind::optional) keep_fit(column.gathered);
  }
  keep_fit(sources_);
  return keep_fit(gathered_);
}

void Cursor::prepare_batch() {
  for (Column& column : columns_) {
    const Need& need = *column.need;
    if (need.kind == Need::Kind::variable) {
      column.first = value_of(column, 0);
      if (column.first == nullptr) {
        throw Error("variable " + component_text(*need.type, name_of(need)) +
                    " is not set; set it on registry.global()");
      }
      if (need.writes) column.pool->mark(0);
      continue;
    }
    if (!need.writes || column.pool == nullptr || !column.pool->marks().wanted()) continue;
    Pool& pool = *column.pool;
    if (is_required(column) && count_ > pool.size() / 2) {
      pool.marks().add_all();
    } else if (is_required(column) || !is_run_) {
      for (std::uint32_t row = 0; row < count_; ++row) {
        if (is_run_ || column.gathered[row] != nullptr) pool.mark(entities_[row]);
      }
    }
  }
}

}  // namespace tickwire::detail
