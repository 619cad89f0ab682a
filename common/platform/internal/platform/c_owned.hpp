#pragma once

#include <memory>

namespace tickwire::detail {

template <class T, void (*Release)(T*)>
struct CReleaser {
  void operator()(T* object) const { Release(object); }
};

/// Owns an object of a C library.
template <class T, void (*Release)(T*)>
using COwned = std::unique_ptr<T, CReleaser<T, Release>>;

}  // namespace tickwire::detail
