// Stands in for qpack_nghttp3.cpp when TICKWIRE_QUIC is off.
#include "net/quic/quic.hpp"
#include "quic/qpack.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {

HeaderFields decode_header_fields(std::string_view) { throw Error(quic_is_missing); }

std::string encode_header_fields(const HeaderFields&) { throw Error(quic_is_missing); }

}  // namespace tickwire::detail
