// Arithmetic in GF(256), with the polynomial 0x11d.
#pragma once

#include <cstdint>
#include <string_view>

namespace tickwire::detail {

/// `value` is not 0.
std::uint8_t galois_inverse(std::uint8_t value);
/// Adds `factor` times each of `bytes` to as many bytes at `sum`. To add is also to subtract.
void galois_add(char* sum, std::uint8_t factor, std::string_view bytes);

}  // namespace tickwire::detail
