// What every function of the C library does with its arguments and its exceptions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "tickwire/error.hpp"
#include "tickwire/tickwire.h"

namespace tickwire::detail {

/// An error that knows its status.
class StatusError : public Error {
 public:
  StatusError(tw_status status, const std::string& what) : Error(what), status_(status) {}
  tw_status status() const { return status_; }

 private:
  tw_status status_;
};

/// For a `catch` block. Keeps the message for tw_error, and returns `status` for a plain Error.
tw_status report_thrown(tw_status status) noexcept;

/// Runs `call`, which returns a status or nothing.
template <class Call>
tw_status guarded(const Call& call, tw_status of_errors = TW_INVALID) noexcept try {
  if constexpr (std::is_void_v<decltype(call())>) {
    call();
    return TW_OK;
  } else {
    return call();
  }
} catch (...) {
  return report_thrown(of_errors);
}

[[noreturn]] inline void throw_invalid(const std::string& what) {
  throw StatusError(TW_INVALID, what);
}

/// Returns the pointer, unless it is null.
template <class Pointer>
Pointer* required(Pointer* pointer, const char* name) {
  if (pointer == nullptr) throw_invalid(std::string(name) + " is null");
  return pointer;
}

inline std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }
inline tw_status ok_or_none(bool found) { return found ? TW_OK : TW_NONE; }

/// Throws unless `seconds` is a number, and not below 0. More than a year counts as a year.
double checked_seconds(double seconds, const char* name);

/// Throws unless `size` can be that of a struct which has `least` bytes in this release.
void check_struct_size(std::size_t size, std::size_t least, const char* name);
/// Throws if the caller has set a member that only a later release has.
void check_no_later_members(const void* given, std::size_t size, std::size_t known,
                            const char* name);

/// A copy of a struct that the caller has given, with its size.
template <class Struct>
Struct copy_struct(const void* given, std::size_t size, const char* name) {
  check_struct_size(size, sizeof(Struct), name);
  check_no_later_members(given, size, sizeof(Struct), name);
  Struct copy{};
  std::memcpy(&copy, given, sizeof copy);
  return copy;
}

/// The same for one that begins with its size. Null gives zeros.
template <class Struct>
Struct copy_sized(const Struct* given, const char* name) {
  return given != nullptr ? copy_struct<Struct>(given, given->size, name) : Struct{};
}

/// Clears a struct that is to be filled in, but for its size.
template <class Struct>
Struct& cleared(Struct* out, const char* name) {
  const std::size_t size = required(out, name)->size;
  check_struct_size(size, sizeof(Struct), name);
  std::memset(out, 0, size);
  out->size = size;
  return *out;
}

/// Tells the caller how many items there are. Throws if they are wanted, and do not fit.
void give_count(std::size_t needed, bool wanted, std::size_t capacity, std::size_t* count);

}  // namespace tickwire::detail
