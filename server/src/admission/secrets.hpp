#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tickwire::detail {

/// 32 bytes from a generator that the operating system seeds.
std::string new_secret();
/// From the same, and never 0.
std::uint64_t new_random_number();
/// SHA-256. Looking a secret up by its hash gives nothing away through timing.
std::string hash_secret(std::string_view secret);

}  // namespace tickwire::detail
