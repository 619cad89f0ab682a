#include "repair/parity.hpp"

#include <array>

#include "net/repair/varint.hpp"
#include "repair/galois.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {

void add_term(char* sum, std::uint8_t factor, std::string_view piece) {
  const std::array size{static_cast<char>(piece.size() >> 8U), static_cast<char>(piece.size())};
  galois_add(sum, factor, {size.data(), size.size()});
  galois_add(sum + term_head_bytes, factor, piece);
}

ParityHead ParityHead::take(std::string_view& datagram) {
  const auto first = take_quic_varint(datagram);
  if (!first || datagram.size() < 2) throw Error("a parity is cut short");
  ParityHead head{.first = *first, .row = static_cast<std::uint8_t>(datagram[0])};
  const std::size_t mask_bytes = static_cast<std::uint8_t>(datagram[1]);
  datagram.remove_prefix(2);
  if (head.row >= parity_span || mask_bytes > parity_span / 8 ||
      datagram.size() < mask_bytes + term_head_bytes ||
      datagram.size() > mask_bytes + term_head_bytes + largest_summed_piece_bytes) {
    throw Error("a parity is malformed");
  }
  for (std::size_t i = 0; i < 8 * mask_bytes; ++i) {
    head.pieces[i] = (static_cast<std::uint8_t>(datagram[i / 8]) >> (i % 8) & 1U) != 0;
  }
  datagram.remove_prefix(mask_bytes);
  return head;
}

void ParityHead::put(std::string& out) const {
  std::string mask;
  for (auto left = pieces; left.any(); left >>= 8U) {
    mask += static_cast<char>((left & std::bitset<parity_span>(0xff)).to_ulong());
  }
  put_quic_varint(out, first);
  out += static_cast<char>(row);
  out += static_cast<char>(mask.size());
  out += mask;
}

// A Cauchy matrix: any n parities of the same pieces give back any n of them.
std::uint8_t ParityHead::factor_of(std::uint64_t piece) const {
  return galois_inverse(static_cast<std::uint8_t>(row ^ (parity_span + piece % parity_span)));
}

}  // namespace tickwire::detail
