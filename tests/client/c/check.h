#ifndef TICKWIRE_TESTS_CHECK_H
#define TICKWIRE_TESTS_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <tickwire/tickwire.h>

static inline void check(int holds, const char* what, int line) {
  if (holds) return;
  (void)fprintf(stderr, "line %d: %s (last error: %s)\n", line, what, tw_error());
  exit(1);
}

#define CHECK(condition) check((condition) != 0, #condition, __LINE__)
#define OK(call) CHECK((call) == TW_OK)

#endif
