#include "codec/list_edits.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>
#include <utility>

namespace tickwire::detail {
namespace {

using Keys = std::span<const std::uint64_t>;

// After so many items without a match, the lists are taken to have nothing more in common.
constexpr std::size_t longest_search = 16384;
// No search could save much of an answer that costs so little.
constexpr std::size_t small_cost = 4;

std::size_t common_start(Keys a, Keys b) {
  return static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

std::size_t common_end(Keys a, Keys b) {
  return static_cast<std::size_t>(std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first -
                                  a.rbegin());
}

// The nearest positions in the two at which `window` keys are equal.
std::optional<std::pair<std::size_t, std::size_t>> next_match(Keys a, Keys b, std::size_t window) {
  boost::unordered_flat_map<std::size_t, std::size_t> in_a;
  boost::unordered_flat_map<std::size_t, std::size_t> in_b;
  const auto hash_at = [&](Keys keys, std::size_t at) -> std::optional<std::size_t> {
    if (at + window > keys.size()) return std::nullopt;
    return boost::hash_range(keys.data() + at, keys.data() + at + window);
  };
  if (std::min(a.size(), b.size()) < window) return std::nullopt;
  for (std::size_t at = 0; at < std::min(std::max(a.size(), b.size()), longest_search); ++at) {
    const auto of_a = hash_at(a, at);
    const auto of_b = hash_at(b, at);
    if (of_a && of_a == of_b) return {{at, at}};
    if (const auto found = of_a ? in_b.find(*of_a) : in_b.end(); found != in_b.end()) {
      return {{at, found->second}};
    }
    if (const auto found = of_b ? in_a.find(*of_b) : in_a.end(); found != in_a.end()) {
      return {{found->second, at}};
    }
    if (of_a) in_a.emplace(*of_a, at);
    if (of_b) in_b.emplace(*of_b, at);
  }
  return std::nullopt;
}

// Walks both lists from their start, and notes the edits.
class EditList {
 public:
  explicit EditList(const ListPair& lists) : lists_(lists) {}

  std::size_t before() const { return before_; }
  std::size_t after() const { return after_; }

  /// The next `from` items become `to` items: pair by pair, as far as that goes.
  void replace(std::size_t from, std::size_t to) {
    for (std::size_t left = std::min(from, to); left > 0; --left, ++before_, ++after_) {
      if (lists_.before[before_] == lists_.after[after_] &&
          (!lists_.equal || lists_.equal(before_, after_))) {
        ++kept_;
      } else {
        add(ListEdit::Kind::change, 1);
      }
    }
    if (from > to) {
      add(ListEdit::Kind::erase, from - to);
      before_ += from - to;
    } else if (to > from) {
      add(ListEdit::Kind::insert, to - from);
      after_ += to - from;
    }
  }

  std::vector<ListEdit> take() { return std::move(edits_); }

 private:
  void add(ListEdit::Kind kind, std::size_t count) {
    const std::size_t slack = kind == ListEdit::Kind::change ? lists_.slack : 0;
    if (!edits_.empty() && edits_.back().kind == kind && kept_ <= slack) {
      edits_.back().count += kept_ + count;
    } else {
      edits_.push_back({kept_, kind, count});
    }
    kept_ = 0;
  }

  const ListPair& lists_;
  std::vector<ListEdit> edits_;
  std::size_t before_ = 0;
  std::size_t after_ = 0;
  std::size_t kept_ = 0;
};

// With a `window` of 0, items stay in their places unless they are in the common end.
std::vector<ListEdit> edits_with(const ListPair& lists, std::size_t window) {
  const std::size_t start = common_start(lists.before, lists.after);
  const std::size_t end = common_end(lists.before.subspan(start), lists.after.subspan(start));
  EditList edits(lists);
  edits.replace(start, start);
  for (bool more = true; more;) {
    const Keys a = lists.before.first(lists.before.size() - end).subspan(edits.before());
    const Keys b = lists.after.first(lists.after.size() - end).subspan(edits.after());
    const auto match = window > 0 ? next_match(a, b, window) : std::nullopt;
    const auto [from, to] = match.value_or(std::pair(a.size(), b.size()));
    const std::size_t same = common_start(a.subspan(from), b.subspan(to));
    edits.replace(from, to);
    edits.replace(same, same);
    // A match that was only of hashes would otherwise be found for ever.
    more = match && from + to + same > 0;
    if (match && !more) edits.replace(a.size(), b.size());
  }
  edits.replace(end, end);
  return edits.take();
}

std::size_t cost_of(std::span<const ListEdit> edits) { return edits.size() + items_written(edits); }

}  // namespace

// Items that are much alike match by chance in a short window, and a long one misses short runs.
std::vector<ListEdit> find_edits(const ListPair& lists) {
  std::vector<ListEdit> best = edits_with(lists, 0);
  for (const std::size_t window : {8U, 1U}) {
    if (cost_of(best) <= small_cost) break;
    std::vector<ListEdit> other = edits_with(lists, window);
    if (cost_of(other) < cost_of(best)) best = std::move(other);
  }
  return best;
}

std::size_t items_written(std::span<const ListEdit> edits) {
  std::size_t count = 0;
  for (const ListEdit& edit : edits) count += edit.kind == ListEdit::Kind::erase ? 0 : edit.count;
  return count;
}

}  // namespace tickwire::detail
