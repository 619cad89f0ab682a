// Stands in for the files that use ngtcp2, GnuTLS and ISA-L when TICKWIRE_QUIC is off.
#include "net/quic/quic.hpp"
#include "repair/galois.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {

bool quic_is_built() { return false; }

std::optional<QuicId> quic_id_of(std::string_view) { throw Error(quic_is_missing); }

std::unique_ptr<QuicAcceptor> make_quic_acceptor(const std::string&, const std::string&, bool) {
  throw Error(quic_is_missing);
}

std::shared_ptr<const QuicDialer> make_quic_dialer(const std::optional<std::string>&) {
  throw Error(quic_is_missing);
}

std::uint8_t galois_inverse(std::uint8_t) { throw Error(quic_is_missing); }

void galois_add(char*, std::uint8_t, std::string_view) { throw Error(quic_is_missing); }

}  // namespace tickwire::detail
