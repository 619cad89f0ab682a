#pragma once

#include "c/api/border.hpp"
#include "c/mirror/untyped_mirror.hpp"

namespace tickwire::detail {

/// Marks a mirror as busy, unless it already is.
inline void claim(UntypedMirror& mirror) {
  if (!mirror.is_busy.exchange(true, std::memory_order_acquire)) return;
  throw_invalid("a mirror cannot be used from its own predictor, or from two threads at once");
}

/// Keeps a mirror busy for as long as it lives.
class BusyMirror {
 public:
  explicit BusyMirror(UntypedMirror& mirror) : mirror_(mirror) { claim(mirror); }
  BusyMirror(const BusyMirror&) = delete;
  BusyMirror& operator=(const BusyMirror&) = delete;
  ~BusyMirror() { mirror_.is_busy.store(false, std::memory_order_release); }

 private:
  UntypedMirror& mirror_;
};

/// As `guarded`, for a `call(mirror)`.
template <class Call>
tw_status with_mirror(tw_mirror* handle, const Call& call, tw_status of_errors = TW_INVALID) {
  return guarded(
      [&] {
        UntypedMirror& mirror = *mirror_of(required(handle, "mirror"));
        const BusyMirror busy(mirror);
        return call(mirror);
      },
      of_errors);
}

}  // namespace tickwire::detail
