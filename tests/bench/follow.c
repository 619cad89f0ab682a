/* Usage: bench_follow_c ADDRESS FIRST_TICK
 * runner/bindings.py says what it does. */
#include <stdio.h>
#include <stdlib.h>
#include <tickwire/tickwire.h>
#include <time.h>

enum { capacity = 20000 };

typedef struct Position {
  float x, y;
} Position;

static tw_entity ids[capacity];
static Position positions[capacity];

static tw_status check(tw_status status) {
  if (status >= 0) return status;
  (void)fprintf(stderr, "%s\n", tw_error());
  exit(1);
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const uint64_t first_tick = strtoull(argv[2], NULL, 10);
  const tw_field fields[] = {TW_FIELD(Position, x, TW_AS_FLOAT),
                             TW_FIELD(Position, y, TW_AS_FLOAT)};
  const tw_layout layout = TW_LAYOUT(Position, fields);
  tw_mirror* client = NULL;
  tw_column* column = NULL;
  check(tw_connect(argv[1], NULL, &client));
  check(tw_column_open(client, "Position", &layout, 0, &column));

  tw_info info = {.size = sizeof info};
  clock_t start = 0;
  size_t count = 0;
  int copies = 0;
  while (check(tw_poll(client, 10)) != TW_ENDED) {
    check(tw_column_read(column, ids, positions, capacity, &count));
    check(tw_get_info(client, &info));
    if (info.tick >= first_tick && copies++ == 0) start = clock();
  }
  const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
  double sum = 0;
  for (size_t i = 0; i < count; ++i) sum += positions[i].x;
  printf("{\"seconds\": %f, \"copies\": %d, \"sum\": %f}\n", seconds, copies, sum);
  return tw_close(client);
}
