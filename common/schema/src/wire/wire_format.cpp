#include "schema/wire/wire_format.hpp"

#include <algorithm>
#include <boost/endian/buffers.hpp>
#include <tuple>
#include <vector>

#include "schema/json/json_text.hpp"
#include "schema/wire/proto_output.hpp"

namespace tickwire::detail {
namespace {

void put_tag(std::uint32_t number, TokenType type, std::string& out) {
  put_varint(out, (std::uint64_t{number} << 3U) | static_cast<std::uint64_t>(type));
}

TokenType token_type(const WireField& field) {
  if (!is_scalar(field.kind)) return TokenType::bytes;
  if (!is_real(field.kind) || field.precision) return TokenType::varint;
  return field.kind == ValueKind::float32 ? TokenType::fixed32 : TokenType::fixed64;
}

bool is_zigzag(const WireField& field) {
  using enum ValueKind;
  const ValueKind kind = field.kind;
  return field.precision || kind == int8 || kind == int16 || kind == int32 || kind == int64;
}

// It may be out of range for its kind.
std::int64_t unchecked_lane(const WireField& field, std::uint64_t value) {
  if (field.kind == ValueKind::boolean) return value != 0 ? 1 : 0;
  if (is_zigzag(field)) {
    value = (value >> 1U) ^ (0 - (value & 1U));
  } else if (field.kind == ValueKind::float32) {
    return order_bits(static_cast<std::int32_t>(value));
  } else if (field.kind == ValueKind::float64) {
    return order_bits(static_cast<std::int64_t>(value));
  }
  return static_cast<std::int64_t>(value);
}

std::int64_t lane_from_wire(const WireField& field, std::uint64_t value) {
  const std::int64_t lane = unchecked_lane(field, value);
  if (range_of(field.kind).holds(lane)) return lane;
  throw_malformed(quote(field.name) + " is out of range for " + name_of(field.kind));
}

void put_lane(const WireField& field, std::int64_t lane, std::string& out) {
  const TokenType type = token_type(field);
  if (type == TokenType::varint) {
    const auto bits = static_cast<std::uint64_t>(lane);
    put_varint(out, is_zigzag(field) ? (bits << 1U) ^ (0 - (bits >> 63U)) : bits);
    return;
  }
  const bool narrow = type == TokenType::fixed32;
  const boost::endian::little_int64_buf_t bits{narrow ? order_bits(static_cast<std::int32_t>(lane))
                                                      : order_bits(lane)};
  out.append(reinterpret_cast<const char*>(bits.data()), narrow ? 4 : 8);
}

}  // namespace

ParsedMessage::ParsedMessage(std::string_view bytes) {
  add_fields(bytes);
  sort_by_number();
}

ParsedMessage::ParsedMessage(const WireMessage& message, const WireItem& item) {
  for (const FieldToken& token : item.earlier) {
    if (token.type == TokenType::bytes) add_fields(token.payload());
  }
  add_fields(item.bytes);
  if (message.form == MessageForm::variant) drop_cleared_alternatives(message);
  sort_by_number();
}

void ParsedMessage::add_fields(std::string_view bytes) {
  while (!bytes.empty()) tokens_.push_back(take_field(bytes, ProtoGroups::refused));
}

void ParsedMessage::drop_cleared_alternatives(const WireMessage& variant) {
  std::uint32_t current = 0;
  auto first_kept = tokens_.begin();
  for (auto token = tokens_.begin(); token != tokens_.end(); ++token) {
    if (token->number > variant.fields.size() || token->number == current) continue;
    current = token->number;
    first_kept = token;
  }
  tokens_.erase(tokens_.begin(), first_kept);
}

void ParsedMessage::sort_by_number() {
  const std::span all{tokens_.data(), tokens_.size()};
  if (std::ranges::is_sorted(all, {}, &FieldToken::number)) return;
  std::ranges::sort(all, [](const FieldToken& a, const FieldToken& b) {
    return a.number != b.number ? a.number < b.number : a.raw.data() < b.raw.data();
  });
}

FieldTokens ParsedMessage::of(const WireField& field) const {
  const FieldToken* end = tokens_.data() + tokens_.size();
  const FieldToken* first = std::partition_point(
      tokens_.data(), end, [&](const FieldToken& token) { return token.number < field.number; });
  const FieldToken* last = first;
  while (last != end && last->number == field.number) ++last;
  return {first, last};
}

const WireField* ParsedMessage::chosen(const WireMessage& variant) const {
  const FieldToken* last = nullptr;
  for (const FieldToken& token : tokens_) {
    if (token.number > variant.fields.size()) break;
    if (!last || token.raw.data() > last->raw.data()) last = &token;
  }
  return last ? &variant.fields[last->number - 1] : nullptr;
}

ItemCursor::ItemCursor(const WireField& field, FieldTokens tokens)
    : field_(&field),
      earlier_(tokens.first(field.repeated() || tokens.empty() ? 0 : tokens.size() - 1)),
      tokens_(tokens.subspan(earlier_.size())) {}

bool ItemCursor::next(WireItem& item) {
  item = {};
  const TokenType type = token_type(*field_);
  while (packed_.empty()) {
    if (tokens_.empty()) return false;
    const FieldToken& token = tokens_.front();
    tokens_ = tokens_.subspan(1);
    if (token.type == type) {
      if (type == TokenType::bytes) {
        item.bytes = token.payload();
        item.earlier = earlier_;
      } else {
        item.lane = lane_from_wire(*field_, token.value);
      }
      return true;
    }
    if (token.type != TokenType::bytes || !field_->repeated()) {
      throw_malformed(quote(field_->name) + " has the wrong wire type");
    }
    packed_ = token.payload();
  }
  item.lane = lane_from_wire(*field_, take_number(type, packed_));
  return true;
}

bool read_numbers_only(const WireSchema& schema, TypeNumber type, std::string_view bytes,
                       std::int64_t* lanes) {
  const WireType& wire = schema.types()[type];
  if (wire.has_rest) return false;
  FieldToken token = bytes.empty() ? FieldToken() : take_field(bytes, ProtoGroups::refused);
  for (const WireField& field : schema.messages()[wire.message].fields) {
    if (field.shape != FieldShape::single || !is_scalar(field.kind)) return false;
    std::int64_t& lane = *lanes++ = 0;
    if (token.number != field.number) continue;
    lane = unchecked_lane(field, token.value);
    if (token.type != token_type(field) || !range_of(field.kind).holds(lane)) return false;
    token = bytes.empty() ? FieldToken() : take_field(bytes, ProtoGroups::refused);
  }
  return token.number == 0;
}

void require_array_end(const WireField& field, ItemCursor& items) {
  if (WireItem extra; items.next(extra)) {
    throw_malformed(quote(field.name) + " has more than " + std::to_string(field.length) +
                    " items");
  }
}

FieldWriter::FieldWriter(const WireField& field, std::string& out)
    : field_(&field), out_(&out), start_(out.size()) {
  if (field.repeated() && is_scalar(field.kind)) packed_body_ = open();
}

void FieldWriter::scalar(std::int64_t lane) {
  if (lane == 0 && field_->shape == FieldShape::single) return;
  if (!field_->repeated()) put_tag(field_->number, token_type(*field_), *out_);
  put_lane(*field_, lane, *out_);
}

void FieldWriter::text(std::string_view text) {
  if (text.empty() && field_->shape == FieldShape::single) return;
  put_bytes(*out_, field_->number, text);
}

void FieldWriter::item(const WireItem& item) {
  is_scalar(field_->kind) ? scalar(item.lane) : text(item.bytes);
}

bool FieldWriter::finish(const WireSchema& schema) {
  if (packed_body_ != 0) close(start_, packed_body_, false);
  return field_->shape != FieldShape::map ||
         sort_entries(schema.messages()[field_->target].fields[0]);
}

// Leaves one byte for the length, which is nearly always enough.
std::size_t FieldWriter::open() {
  put_tag(field_->number, TokenType::bytes, *out_);
  out_->push_back('\0');
  return out_->size();
}

void FieldWriter::close(std::size_t start, std::size_t body, bool keep_empty) {
  if (out_->size() == body && !keep_empty) return out_->resize(start);
  fill_in_length(*out_, body - 1);
}

bool FieldWriter::sort_entries(const WireField& key) {
  const std::string written = out_->substr(start_);
  const bool is_unsigned = key.kind == ValueKind::uint64 || key.kind == ValueKind::entity;
  // Whether it wrapped, the lane, the bytes of the key, and those of the whole entry.
  std::vector<std::tuple<bool, std::int64_t, std::string_view, std::string_view>> entries;
  for (std::string_view left = written; !left.empty();) {
    const FieldToken entry = take_field(left);
    const WireItem item = only_item(key, ParsedMessage{entry.payload()});
    entries.emplace_back(is_unsigned && item.lane < 0, item.lane, item.bytes, entry.raw);
  }
  if (!std::is_sorted(entries.begin(), entries.end())) {
    std::sort(entries.begin(), entries.end());
    out_->resize(start_);
    for (const auto& entry : entries) out_->append(std::get<3>(entry));
  }
  return std::adjacent_find(entries.begin(), entries.end(), [](const auto& a, const auto& b) {
           return std::get<1>(a) == std::get<1>(b) && std::get<2>(a) == std::get<2>(b);
         }) == entries.end();
}

int deeper(int depth) {
  if (depth >= max_nesting) {
    throw Error("a value is nested more than " + std::to_string(max_nesting) + " levels deep");
  }
  return depth + 1;
}

void Allowance::spend(std::uint64_t amount) {
  if (amount > left_) throw Error("the message stands for far more data than its size allows");
  left_ -= amount;
}

void FieldPath::rethrow(const Error& error) const {
  std::string text;
  for (const Place& place : places_) {
    const auto* name = std::get_if<std::string_view>(&place);
    if (!text.empty() && (name == nullptr || !name->empty())) text += '.';
    text += name != nullptr ? std::string(*name) : std::to_string(std::get<std::size_t>(place));
  }
  throw Error(text.empty() ? error.what() : "field " + quote(text) + ": " + error.what());
}

}  // namespace tickwire::detail
