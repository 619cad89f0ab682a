#pragma once

#include "c/api/border.hpp"
#include "c/mirror/untyped_mirror.hpp"

namespace tickwire::detail {

inline bool is_in_predictor_of(const UntypedMirror& mirror) {
  return mirror.predicting_thread.load() == std::this_thread::get_id();
}

/// Marks a mirror as busy, unless it already is.
inline void claim(UntypedMirror& mirror) {
  if (!mirror.is_busy.exchange(true, std::memory_order_acquire)) return;
  throw_invalid(is_in_predictor_of(mirror)
                    ? "a predictor can only read its mirror"
                    : "the mirror is in use, by another thread or by a call that is predicting");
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

/// The same for a call that only reads, which the mirror's predictor may make too.
template <class Call>
tw_status reading_mirror(tw_mirror* handle, const Call& call) {
  if (handle == nullptr || !is_in_predictor_of(*mirror_of(handle)))
    return with_mirror(handle, call);
  return guarded([&] { return call(*mirror_of(handle)); });
}

}  // namespace tickwire::detail
