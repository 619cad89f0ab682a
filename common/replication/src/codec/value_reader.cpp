#include <algorithm>
#include <array>
#include <vector>

#include "codec/column_format.hpp"
#include "codec/list_edits.hpp"
#include "codec/numbers.hpp"
#include "codec/value_codec.hpp"
#include "schema/json/json_text.hpp"

namespace tickwire::detail {
namespace {

[[noreturn]] void refuse_past_end(std::size_t size) {
  throw Error("a delta names an item past the end of its " + std::to_string(size) + " items");
}

// The edits of one list. Their items follow them all, so they are read twice and never stored.
class EditReader {
 public:
  /// Takes `in` past the edits.
  EditReader(BitReader& in, bool was_empty, const MemoryLimit& limit)
      : replaces_(was_empty || in.flag()), edits_(in) {
    if (replaces_) {
      written_ = read_number(in);
      limit.require(written_ <= limit.frame_bytes(), "a value");
      return;
    }
    left_ = in.code(0) + 1;
    edits_ = in;
    for (std::uint64_t i = 0; i < left_; ++i) {
      const ListEdit edit = read_edit(in);
      if (edit.kind == ListEdit::Kind::erase) continue;
      limit.require(edit.count <= limit.frame_bytes() - written_, "a value");
      written_ += edit.count;
    }
  }

  /// Whether nothing of the old list stays.
  bool replaces() const { return replaces_; }
  /// How many items they change or insert.
  std::size_t written() const { return written_; }

  std::optional<ListEdit> next() {
    if (left_ == 0) return std::nullopt;
    --left_;
    return replaces_ ? ListEdit{0, ListEdit::Kind::insert, written_} : read_edit(edits_);
  }

 private:
  static ListEdit read_edit(BitReader& in) {
    const std::uint64_t keep = read_number(in);
    const std::uint64_t kind = in.code(0);
    const std::uint64_t count = in.code(0) + 1;
    if (kind > 2 || count == 0) throw Error("a delta has an edit that is not valid");
    return {keep, static_cast<ListEdit::Kind>(kind), count};
  }

  bool replaces_;
  BitReader edits_;
  std::uint64_t left_ = 1;
  std::size_t written_ = 0;
};

// Gives the lanes of the items that a list's edits write, and reads them a block at a time.
class FlatItemReader {
 public:
  FlatItemReader(BitReader& in, std::size_t lanes, std::size_t count)
      : in_(in), lanes_(lanes), left_(count) {}

  /// Turns the lanes of its prediction into those of the next item.
  void next(std::int64_t* item) {
    if (row_ == rows_) read_block();
    for (std::size_t lane = 0; lane < lanes_; ++lane) {
      item[lane] = wrapping_add(relative_[lane] ? item[lane] : 0, numbers_[lane * rows_ + row_]);
    }
    ++row_;
  }

 private:
  void read_block() {
    rows_ = std::min(left_, item_block);
    left_ -= rows_;
    row_ = 0;
    numbers_.resize(lanes_ * rows_);
    for (std::size_t lane = 0; lane < lanes_; ++lane) {
      relative_[lane] =
          read_values_or_differences(in_, std::span(numbers_).subspan(lane * rows_, rows_));
    }
  }

  BitReader& in_;
  std::size_t lanes_;
  std::size_t left_;
  std::size_t rows_ = 0;
  std::size_t row_ = 0;
  std::vector<std::int64_t> numbers_;
  std::array<bool, max_item_lanes> relative_{};
};

class ValueReader {
 public:
  ValueReader(BitReader& in, const WireSchema& schema, const MemoryLimit& limit)
      : in_(in), schema_(schema), limit_(limit) {}

  std::string read(const Part& part, std::string_view bytes) {
    const ParsedMessage before{bytes};
    for_each_kept_field(schema_, part, [&](const WireField& field) { read_field(field, before); });
    return std::move(out_);
  }
  /// Where an exception was thrown. Null if that was outside all fields.
  const WireField* field() const { return field_; }

 private:
  void read_field(const WireField& field, const ParsedMessage& before) {
    if (!in_.flag()) {
      for (const FieldToken& token : before.of(field)) out_ += token.raw;
      return;
    }
    const WireField* const outer = std::exchange(field_, &field);
    FieldWriter writer{field, out_};
    if (field.repeated()) {
      read_list(field, before.of(field), writer);
    } else if (field.shape == FieldShape::single || in_.flag()) {
      read_item(field, only_item(field, before), writer);
    }
    // The edits keep a map in order.
    if (field.shape != FieldShape::map) writer.finish(schema_);
    check_size();
    field_ = outer;
  }

  void read_item(const WireField& field, const WireItem& before, FieldWriter& writer) {
    if (is_scalar(field.kind)) return writer.scalar(wrapping_add(before.lane, read_signed(in_)));
    writer.message([&] {
      if (field.kind == ValueKind::string) return read_text(before.bytes);
      const ParsedMessage parsed{before.bytes};
      depth_ = deeper(depth_);
      for (const WireField& inner : schema_.messages()[field.target].fields) {
        read_field(inner, parsed);
      }
      --depth_;
    });
  }

  void read_text(std::string_view before) {
    EditReader edits(in_, before.empty(), limit_);
    std::string_view left = edits.replaces() ? std::string_view() : before;
    const auto take = [&](std::size_t count) {
      if (count > left.size()) refuse_past_end(before.size());
      return std::exchange(left, left.substr(count)).substr(0, count);
    };
    while (const std::optional<ListEdit> edit = edits.next()) {
      out_ += take(edit->keep);
      if (edit->kind != ListEdit::Kind::insert) take(edit->count);
      if (edit->kind != ListEdit::Kind::erase) out_ += in_.text(edit->count);
    }
    out_ += left;
  }

  void read_list(const WireField& field, FieldTokens tokens, FieldWriter& writer) {
    EditReader edits(in_, tokens.empty(), limit_);
    ItemCursor before{field, edits.replaces() ? FieldTokens() : tokens};
    std::size_t taken = 0;
    const auto take = [&] {
      WireItem item;
      if (!before.next(item)) refuse_past_end(taken);
      ++taken;
      return item;
    };
    FlatItemReader flat(in_, field.item_lanes, edits.written());
    // Those of the last item in the new list, which predict one that is inserted.
    std::array<std::int64_t, max_item_lanes> lanes{};
    while (const std::optional<ListEdit> edit = edits.next()) {
      WireItem item;
      for (std::size_t i = 0; i < edit->keep; ++i) writer.item(item = take());
      if (field.item_lanes > 0 && edit->keep > 0) split_item(schema_, field, item, lanes.data());
      for (std::size_t i = 0; i < edit->count; ++i) {
        item = edit->kind == ListEdit::Kind::insert ? WireItem() : take();
        if (edit->kind == ListEdit::Kind::erase) continue;
        if (field.item_lanes == 0) {
          read_item(field, item, writer);
        } else {
          if (edit->kind == ListEdit::Kind::change) split_item(schema_, field, item, lanes.data());
          flat.next(lanes.data());
          join_item(schema_, field, lanes.data(), writer);
        }
        check_size();
      }
    }
    for (WireItem item; before.next(item);) writer.item(item);
  }

  void check_size() const {
    limit_.require(out_.size() <= limit_.frame_bytes(), "a value");
    if (in_.overrun()) throw Error("a delta is cut short");
  }

  BitReader& in_;
  const WireSchema& schema_;
  const MemoryLimit& limit_;
  std::string out_;
  const WireField* field_ = nullptr;
  int depth_ = 1;
};

}  // namespace

std::string read_value(BitReader& in, const WireSchema& schema, const Part& part,
                       std::string_view before, const MemoryLimit& limit) {
  if (in.flag()) return std::string(in.text(read_number(in)));
  ValueReader reader(in, schema, limit);
  try {
    return reader.read(part, before);
  } catch (const OverMemoryLimit&) {
    throw;
  } catch (const Error& error) {
    throw Error("component " + quote(schema.types()[part.type].name) +
                (reader.field() != nullptr ? ", field " + quote(reader.field()->name) : "") + ": " +
                error.what());
  }
}

}  // namespace tickwire::detail
