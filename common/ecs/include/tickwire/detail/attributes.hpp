// Hints for the optimizer, in the words of each compiler.
#pragma once

#if defined(__GNUC__) || defined(__clang__)
#define TICKWIRE_PURE [[gnu::pure]]
#define TICKWIRE_COLD [[gnu::cold]]
#define TICKWIRE_ALWAYS_INLINE [[gnu::always_inline]] inline
#elif defined(_MSC_VER)
#define TICKWIRE_PURE
#define TICKWIRE_COLD
#define TICKWIRE_ALWAYS_INLINE __forceinline
#else
#define TICKWIRE_PURE
#define TICKWIRE_COLD
#define TICKWIRE_ALWAYS_INLINE inline
#endif
