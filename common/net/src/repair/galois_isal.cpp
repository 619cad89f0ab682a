#include <isa-l/erasure_code.h>

#include <array>

#include "repair/galois.hpp"

namespace tickwire::detail {

std::uint8_t galois_inverse(std::uint8_t value) { return gf_inv(value); }

void galois_add(char* sum, std::uint8_t factor, std::string_view bytes) {
  std::array<unsigned char, 32> table;
  ec_init_tables(1, 1, &factor, table.data());
  auto* target = reinterpret_cast<unsigned char*>(sum);
  auto* source = reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data()));
  ec_encode_data_update(static_cast<int>(bytes.size()), 1, 1, 0, table.data(), source, &target);
}

}  // namespace tickwire::detail
