/* Prints medley as tests/client/bindings/medley.py asks. */
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "check.h"

#define COUNT(array) (sizeof(array) / sizeof(*(array)))
enum { most_entities = 1000 };

typedef struct Spot {
  float x, y;
} Spot;
typedef struct Numbers {
  bool flag;
  int8_t i8;
  uint8_t u8;
  int16_t i16;
  uint16_t u16;
  int32_t i32;
  uint32_t u32;
  int64_t i64;
  uint64_t u64;
  float f32;
  double f64;
  int32_t color;
  uint16_t flags;
  tw_entity target;
} Numbers;

static const tw_field spot_fields[] = {TW_FIELD(Spot, x, TW_AS_FLOAT),
                                       TW_FIELD(Spot, y, TW_AS_FLOAT)};
static const tw_field number_fields[] = {
    TW_FIELD(Numbers, flag, TW_AS_BOOL),    TW_FIELD(Numbers, i8, TW_AS_INT8),
    TW_FIELD(Numbers, u8, TW_AS_UINT8),     TW_FIELD(Numbers, i16, TW_AS_INT16),
    TW_FIELD(Numbers, u16, TW_AS_UINT16),   TW_FIELD(Numbers, i32, TW_AS_INT32),
    TW_FIELD(Numbers, u32, TW_AS_UINT32),   TW_FIELD(Numbers, i64, TW_AS_INT64),
    TW_FIELD(Numbers, u64, TW_AS_UINT64),   TW_FIELD(Numbers, f32, TW_AS_FLOAT),
    TW_FIELD(Numbers, f64, TW_AS_DOUBLE),   TW_FIELD(Numbers, color, TW_AS_INT32),
    TW_FIELD(Numbers, flags, TW_AS_UINT16), TW_FIELD(Numbers, target, TW_AS_UINT64)};

static const char* const labels[] = {"Spot",   "Numbers", "Rounded",   "Everything",
                                     "Empty",  "Count",   "string",    "maybe",
                                     "int:hp", "int:1",   "int:\"1\"", "int:[\"slot\", 1]"};
static const tw_value slot[] = {{.kind = TW_TEXT, .text = "slot"}, {.kind = TW_INT, .integer = 1}};
static const tw_value keys[] = {{.kind = TW_TEXT, .text = "\xc3\xa9"},
                                {.kind = TW_TEXT, .text = ""},
                                {.kind = TW_INT, .integer = INT64_MAX},
                                {.kind = TW_LIST, .count = 2, .items = slot},
                                {.kind = TW_TEXT, .text = "IsA"}};

static tw_mirror* mirror;
static bool is_live;

static void print_real(double real) {
  const union {
    double real;
    int64_t bits;
  } both = {real};
  isnan(real) ? printf("\"nan\"") : printf("\"r%" PRId64 "\"", both.bits);
}

static void print_value(const tw_value* value) {
  if (value->kind >= TW_LIST) {
    const bool is_map =
        value->kind == TW_MAP || (value->name && strcmp(value->name, "by_place") == 0);
    printf(is_map ? "{\"map\": [" : "[");
    for (uint32_t i = 0; i < value->count; ++i) {
      if (i != 0) printf(", ");
      print_value(&value->items[i]);
    }
    printf(is_map ? "]}" : "]");
  } else if (value->kind == TW_TEXT) {
    printf("\"t");
    for (uint32_t i = 0; i < value->count; ++i) printf("%02x", (unsigned char)value->text[i]);
    printf("\"");
  } else if (value->kind == TW_REAL) {
    print_real(value->real);
  } else if (value->kind == TW_UINT || value->kind == TW_ENTITY) {
    printf("%" PRIu64, (uint64_t)value->integer);
  } else if (value->kind == TW_INT || value->kind == TW_ENUM) {
    printf("%" PRId64, value->integer);
  } else {
    printf("%s", value->kind == TW_NULL ? "null" : value->integer ? "true" : "false");
  }
}

static void end_with(const tw_value* value) {
  print_value(value);
  printf("]\n");
}

static void print_entity(tw_entity id) {
  for (size_t i = 0; i < COUNT(labels); ++i) {
    const tw_value* value = NULL;
    const tw_status status = tw_get(mirror, id, labels[i], &value);
    if (status == TW_NONE) continue;
    OK(status);
    printf("[\"get\", %" PRIu64 ", \"", id);
    for (const char* c = labels[i]; *c; ++c) printf(*c == '"' ? "\\%c" : "%c", *c);
    printf("\", ");
    end_with(value);
    if (!is_live || strcmp(labels[i], "Everything") != 0) continue;
    uint64_t number = 0;
    OK(tw_send(mirror, "Everything", value, &number));
    printf("[\"sent\", %" PRIu64 ", ", number);
    end_with(value);
  }
  for (size_t key = 0; key < COUNT(keys); ++key) {
    if (tw_has_tag(mirror, id, &keys[key]) == TW_OK)
      printf("[\"tag\", %" PRIu64 ", %d]\n", id, (int)key);
    tw_entity targets[most_entities];
    size_t count = 0;
    OK(tw_targets(mirror, id, &keys[key], targets, COUNT(targets), &count));
    for (size_t i = 0; i < count; ++i)
      printf("[\"target\", %" PRIu64 ", %d, %" PRIu64 "]\n", id, (int)key, targets[i]);
  }
}

static void print_entities(void) {
  tw_entity ids[most_entities];
  size_t count = 0;
  print_entity(TW_GLOBAL);
  OK(tw_entities(mirror, NULL, ids, COUNT(ids), &count));
  for (size_t i = 0; i < count; ++i) {
    printf("[\"entity\", %" PRIu64 "]\n", ids[i]);
    print_entity(ids[i]);
  }
  for (size_t key = 0; key < COUNT(keys); ++key) {
    if (tw_find(mirror, &keys[key], ids) == TW_OK)
      printf("[\"uid\", %" PRIu64 ", %d]\n", ids[0], (int)key);
    OK(tw_entities(mirror, &keys[key], ids, COUNT(ids), &count));
    for (size_t i = 0; i < count; ++i) printf("[\"tagged\", %" PRIu64 ", %d]\n", ids[i], (int)key);
  }
}

static void print_columns(tw_column* spot_column, tw_column* number_column) {
  static tw_entity ids[most_entities];
  static Spot spots[most_entities];
  static Numbers numbers[most_entities];
  size_t count = 0;
  OK(tw_column_read(spot_column, ids, spots, most_entities, &count));
  for (size_t i = 0; i < count; ++i) {
    printf("[\"row\", %" PRIu64 ", \"Spot\", [", ids[i]);
    print_real(spots[i].x);
    printf(", ");
    print_real(spots[i].y);
    printf("]]\n");
  }
  OK(tw_column_read(number_column, ids, numbers, most_entities, &count));
  for (size_t i = 0; i < count; ++i) {
    const Numbers* n = &numbers[i];
    printf("[\"row\", %" PRIu64 ", \"Numbers\", [%s, %d, %d, %d, %d, ", ids[i],
           n->flag ? "true" : "false", n->i8, n->u8, n->i16, n->u16);
    printf("%" PRId32 ", %" PRIu32 ", %" PRId64 ", %" PRIu64 ", ", n->i32, n->u32, n->i64, n->u64);
    print_real(n->f32);
    printf(", ");
    print_real(n->f64);
    printf(", %" PRId32 ", %d, %" PRIu64 "]]\n", n->color, n->flags, n->target);
  }
}

static void print_notices(void) {
  tw_notice notice = {.size = sizeof notice};
  while (tw_next(mirror, &notice) == TW_OK) {
    if (notice.kind == TW_CREATED) {
      printf("[\"created\", %" PRIu64 "]\n", notice.entity);
    } else if (notice.kind == TW_DESTROYED || notice.kind == TW_OUT_OF_VIEW) {
      printf("[\"removed\", %" PRIu64 ", %s]\n", notice.entity,
             notice.kind == TW_DESTROYED ? "true" : "false");
    } else if (notice.kind == TW_EVENT || notice.kind == TW_REJECTED) {
      printf(notice.kind == TW_EVENT ? "[\"event\", " : "[\"rejected\", ");
      end_with(notice.kind == TW_EVENT ? notice.value : tw_member(notice.value, "command"));
    }
  }
}

int main(int argc, char** argv) {
  CHECK(argc == 3);
  is_live = strcmp(argv[1], "live") == 0;
  const tw_value join = {.kind = TW_JSON, .text = "{\"number\": 7}"};
  const tw_options options = {.size = sizeof options, .name = "ann", .join = &join};
  OK(is_live ? tw_connect(argv[2], &options, &mirror) : tw_open_replay(argv[2], NULL, &mirror));

  const tw_layout spot_layout = TW_LAYOUT(Spot, spot_fields);
  const tw_layout number_layout = TW_LAYOUT(Numbers, number_fields);
  tw_column* spots = NULL;
  tw_column* numbers = NULL;
  OK(tw_column_open(mirror, "Spot", &spot_layout, 0, &spots));
  OK(tw_column_open(mirror, "Numbers", &number_layout, 0, &numbers));
  for (tw_status status; (status = tw_step(mirror, 60)) != TW_ENDED;) {
    OK(status);
    print_notices();
    print_entities();
    print_columns(spots, numbers);
    tw_info info = {.size = sizeof info};
    OK(tw_get_info(mirror, &info));
    printf("[\"tick\", %" PRIu64 ", %" PRIu64 "]\n", info.tick, info.entity);
  }
  OK(tw_close(mirror));
  return 0;
}
