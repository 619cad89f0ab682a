// A change to a byte of nested messages nearly always breaks a length, and is refused at once.
// These change one field, at any depth, and then mend the lengths around it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tickwire::fuzz {

/// libFuzzer's own mutations.
std::string mutate_bytes(std::string bytes, std::size_t most_bytes);
/// The result can be longer than `most_bytes`.
std::string mutate_message(const std::string& message, std::size_t most_bytes, unsigned seed);

/// These put a part of `other` into the first.
std::string cross_bytes(std::string_view bytes, std::string_view other, unsigned seed);
std::string cross_messages(std::string_view message, std::string_view other, unsigned seed);

}  // namespace tickwire::fuzz
