#include <xxhash.h>

#include <algorithm>
#include <array>
#include <vector>

#include "codec/column_format.hpp"
#include "codec/list_edits.hpp"
#include "codec/numbers.hpp"
#include "codec/value_codec.hpp"

namespace tickwire::detail {
namespace {

// To compare its items takes many times a value's size, so a larger one is sent as it is.
constexpr std::size_t largest_edited_bytes = std::size_t{32} << 20U;
// Edits would save little of a text this short, and whole it can be searched for.
constexpr std::size_t longest_whole_text = 16;

bool same_tokens(FieldTokens a, FieldTokens b) {
  return std::ranges::equal(a, b, {}, &FieldToken::raw, &FieldToken::raw);
}

// The items of one repeated field.
class ItemList {
 public:
  ItemList(const WireSchema& schema, const WireField& field, FieldTokens tokens) {
    ItemCursor items{field, tokens};
    for (WireItem item; items.next(item);) {
      if (!is_scalar(field.kind)) bytes_.push_back(item.bytes);
      if (field.shape == FieldShape::map) {
        item = only_item(schema.messages()[field.target].fields[0], ParsedMessage{item.bytes});
      }
      const auto lane = static_cast<std::uint64_t>(item.lane);
      keys_.push_back(item.bytes.empty() ? lane
                                         : XXH3_64bits(item.bytes.data(), item.bytes.size()));
    }
  }

  std::size_t size() const { return keys_.size(); }
  std::span<const std::uint64_t> keys() const { return keys_; }
  WireItem operator[](std::size_t i) const {
    return bytes_.empty() ? WireItem{static_cast<std::int64_t>(keys_[i]), {}}
                          : WireItem{0, bytes_[i]};
  }

 private:
  // A number is its own key. Other items have a hash: of their key in a map, or else of all of
  // them.
  std::vector<std::uint64_t> keys_;
  std::vector<std::string_view> bytes_;
};

// Calls `visit(position after, position before)` for each item that is changed, and with nothing
// for the second if it is inserted.
template <class Visit>
void for_each_written(std::span<const ListEdit> edits, const Visit& visit) {
  std::size_t before = 0;
  std::size_t after = 0;
  for (const auto& [keep, kind, count] : edits) {
    before += keep + (kind == ListEdit::Kind::erase ? count : 0);
    after += keep;
    for (std::size_t i = 0; i < count && kind != ListEdit::Kind::erase; ++i) {
      visit(after++, kind == ListEdit::Kind::change ? std::optional(before++) : std::nullopt);
    }
  }
}

class ValueWriter {
 public:
  ValueWriter(const WireSchema& schema, BitString& out) : schema_(schema), out_(out) {}

  void write_field(const WireField& field, const ParsedMessage& before,
                   const ParsedMessage& after) {
    const FieldTokens now = after.of(field);
    const bool changed = !same_tokens(before.of(field), now);
    out_.flag(changed);
    if (!changed) return;
    if (field.repeated()) return write_list(field, before.of(field), now);
    if (field.shape == FieldShape::optional) {
      out_.flag(!now.empty());
      if (now.empty()) return;
    }
    write_item(field, only_item(field, before), only_item(field, after));
  }

 private:
  void write_item(const WireField& field, const WireItem& before, const WireItem& after) {
    if (is_scalar(field.kind))
      return write_signed(out_, wrapping_subtract(after.lane, before.lane));
    if (field.kind == ValueKind::string) return write_text(before.bytes, after.bytes);
    const ParsedMessage from{before.bytes};
    const ParsedMessage to{after.bytes};
    depth_ = deeper(depth_);
    for (const WireField& inner : schema_.messages()[field.target].fields) {
      write_field(inner, from, to);
    }
    --depth_;
  }

  // Writes the edits, or if `may_replace` and that is shorter, a whole new list. `write_items`
  // follows them with what they change and insert.
  template <class WriteItems>
  void write_edits(std::size_t size_before, std::size_t size, std::span<const ListEdit> edits,
                   bool may_replace, const WriteItems& write_items) {
    const std::size_t start = out_.size();
    const auto attempt = [&](bool replace) {
      out_.truncate(start);
      if (size_before > 0) out_.flag(replace);
      if (replace) {
        write_number(out_, size);
        write_items(std::array{ListEdit{0, ListEdit::Kind::insert, size}});
        return out_.size();
      }
      out_.code(edits.size() - 1, 0);
      for (const auto& [keep, kind, count] : edits) {
        write_number(out_, keep);
        out_.code(static_cast<std::uint64_t>(kind), 0);
        out_.code(count - 1, 0);
      }
      write_items(edits);
      return out_.size();
    };
    const bool must_replace = size_before == 0 || size == 0 || edits.empty();
    const std::size_t edited_end = attempt(must_replace);
    if (must_replace || !may_replace || 2 * items_written(edits) < size) return;
    if (attempt(true) > edited_end) attempt(false);
  }

  void write_text(std::string_view before, std::string_view after) {
    std::vector<ListEdit> edits;
    if (!before.empty() && after.size() > longest_whole_text) edits = text_edits(before, after);
    write_edits(before.size(), after.size(), edits, true, [&](std::span<const ListEdit> chosen) {
      std::size_t at = 0;
      for (const auto& [keep, kind, count] : chosen) {
        at += keep;
        if (kind == ListEdit::Kind::erase) continue;
        out_.text(after.substr(at, count));
        at += count;
      }
    });
  }

  // Only what lies between the common start and end needs keys, which are eight times its size.
  static std::vector<ListEdit> text_edits(std::string_view before, std::string_view after) {
    const auto start = std::ranges::mismatch(before, after);
    const auto end = std::mismatch(before.rbegin(), std::reverse_iterator(start.in1),
                                   after.rbegin(), std::reverse_iterator(start.in2));
    const std::vector<std::uint64_t> from(start.in1, end.first.base());
    const std::vector<std::uint64_t> to(start.in2, end.second.base());
    std::vector<ListEdit> edits = find_edits({from, to, {}, 1});
    if (!edits.empty()) edits[0].keep += static_cast<std::size_t>(start.in1 - before.begin());
    return edits;
  }

  void write_list(const WireField& field, FieldTokens old_tokens, FieldTokens new_tokens) {
    const ItemList before(schema_, field, old_tokens);
    const ItemList after(schema_, field, new_tokens);
    const bool flat = field.item_lanes > 0;
    ListPair lists{before.keys(), after.keys(), {}, flat ? 3 / field.item_lanes : 0};
    if (!is_scalar(field.kind)) {
      lists.equal = [&](std::size_t a, std::size_t b) { return before[a].bytes == after[b].bytes; };
    }
    // Trying both ways for items that hold lists would take exponential time.
    write_edits(before.size(), after.size(), find_edits(lists), flat,
                [&](std::span<const ListEdit> edits) {
                  if (flat) return write_flat_items(field, before, after, edits);
                  for_each_written(edits, [&](std::size_t at, std::optional<std::size_t> was) {
                    write_item(field, was ? before[*was] : WireItem(), after[at]);
                  });
                });
  }

  // An item that changes is predicted by what it was, and a new one by the item before it.
  void write_flat_items(const WireField& field, const ItemList& before, const ItemList& after,
                        std::span<const ListEdit> edits) {
    const std::size_t lanes = field.item_lanes;
    const std::size_t height = std::min(items_written(edits), item_block);
    std::vector<std::int64_t> values(height * lanes);
    std::vector<std::int64_t> differences(height * lanes);
    std::size_t rows = 0;
    const auto write_block = [&] {
      for (std::size_t lane = 0; lane < lanes && rows > 0; ++lane) {
        write_series(out_, std::span(values).subspan(lane * height, rows),
                     std::span(differences).subspan(lane * height, rows));
      }
      rows = 0;
    };
    std::array<std::int64_t, max_item_lanes> base{};
    std::array<std::int64_t, max_item_lanes> item{};
    // The position that follows that of `item`.
    std::size_t next = 0;
    for_each_written(edits, [&](std::size_t at, std::optional<std::size_t> was) {
      if (std::exchange(next, at + 1) == at && !was) {
        base = item;
      } else {
        split_item(schema_, field, was ? before[*was] : after[at - 1], base.data());
      }
      split_item(schema_, field, after[at], item.data());
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        values[lane * height + rows] = item[lane];
        differences[lane * height + rows] = wrapping_subtract(item[lane], base[lane]);
      }
      if (++rows == height) write_block();
    });
    write_block();
  }

  const WireSchema& schema_;
  BitString& out_;
  int depth_ = 1;
};

bool try_write_edits(BitString& out, const WireSchema& schema, const Part& part,
                     std::string_view before, std::string_view after) try {
  const ParsedMessage from{before};
  const ParsedMessage to{after};
  ValueWriter writer(schema, out);
  for_each_kept_field(schema, part,
                      [&](const WireField& field) { writer.write_field(field, from, to); });
  return true;
} catch (const Error&) {
  return false;
}

}  // namespace

void write_value(BitString& out, const WireSchema& schema, const Part& part,
                 std::string_view before, std::string_view after) {
  const std::size_t start = out.size();
  out.flag(false);
  if (std::max(before.size(), after.size()) <= largest_edited_bytes &&
      try_write_edits(out, schema, part, before, after)) {
    return;
  }
  out.truncate(start);
  out.flag(true);
  write_number(out, after.size());
  out.text(after);
}

}  // namespace tickwire::detail
