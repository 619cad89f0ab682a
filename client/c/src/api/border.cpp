#include "c/api/border.hpp"

#include <array>
#include <exception>
#include <new>

namespace tickwire::detail {
namespace {

constexpr std::size_t largest_struct = 4096;

// It has no destructor, so that an engine can unload the library while its threads live on.
thread_local std::array<char, 2048> last_error{};

void keep_message(std::string_view text) {
  std::size_t size = std::min(text.size(), last_error.size() - 1);
  const auto continues = [&] { return (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U; };
  while (size > 0 && size < text.size() && continues()) --size;
  last_error[text.copy(last_error.data(), size)] = '\0';
}

}  // namespace

tw_status report_thrown(tw_status status) noexcept try { throw; } catch (const StatusError& error) {
  keep_message(error.what());
  return error.status();
} catch (const std::bad_alloc&) {
  keep_message("out of memory");
  return TW_FAILED;
} catch (const std::exception& error) {
  keep_message(error.what());
  return status;
} catch (...) {
  keep_message("an exception of an unknown type was thrown");
  return TW_FAILED;
}

double checked_seconds(double seconds, const char* name) {
  if (!(seconds >= 0)) throw_invalid(std::string(name) + " must be 0 or more");
  return std::min(seconds, 365.0 * 24 * 3600);
}

void check_struct_size(std::size_t size, std::size_t least, const char* name) {
  if (size >= least && size <= largest_struct) return;
  throw_invalid("the size of " + std::string(name) + " is given as " + std::to_string(size) +
                "; set it to sizeof the struct, which is " + std::to_string(least));
}

void check_no_later_members(const void* given, std::size_t size, std::size_t known,
                            const char* name) {
  const std::string_view bytes(static_cast<const char*>(given), size);
  if (bytes.find_first_not_of('\0', known) == std::string_view::npos) return;
  throw_invalid(std::string(name) + " sets a member that version " TICKWIRE_VERSION
                                    " of the library does not have");
}

void give_count(std::size_t needed, bool wanted, std::size_t capacity, std::size_t* count) {
  *required(count, "count") = needed;
  if (!wanted || needed <= capacity) return;
  throw StatusError(TW_TOO_SMALL, "there are " + std::to_string(needed) +
                                      " entities, and room for " + std::to_string(capacity));
}

}  // namespace tickwire::detail

const char* tw_error() { return tickwire::detail::last_error.data(); }
const char* tw_version() { return TICKWIRE_VERSION; }
