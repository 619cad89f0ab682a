/* Plays arena from C: it walks to the hill, and shoots east. Usage: archer [ADDRESS]
 *
 *   cc archer.c -o archer $(pkg-config --cflags --libs tickwire) -lm
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tickwire/tickwire.h>

typedef struct Point {
  float x, y;
} Point;

static const tw_field point_fields[] = {TW_FIELD(Point, x, TW_AS_FLOAT),
                                        TW_FIELD(Point, y, TW_AS_FLOAT)};
static const tw_layout point_layout = TW_LAYOUT(Point, point_fields);

static tw_status check(tw_status status) {
  if (status >= 0) return status;
  (void)fprintf(stderr, "archer: %s\n", tw_error());
  exit(1);
}

/* As arena::walk, but it knows of no walls. The room's state corrects it there. */
static void walk(const tw_step_info* step, void* user) {
  Point* body = step->rows[0];
  const Point* move = step->input;
  const float scale = 7.5F * (float)step->seconds / fmaxf(1, hypotf(move->x, move->y));
  body->x += move->x * scale;
  body->y += move->y * scale;
  (void)user;
}

static void start_predicting(tw_mirror* client) {
  const tw_prediction prediction = {.size = sizeof prediction,
                                    .input = "Move",
                                    .input_layout = &point_layout,
                                    .components = (const char*[]){"Body"},
                                    .layouts = (const tw_layout*[]){&point_layout},
                                    .count = 1,
                                    .predictor = walk};
  check(tw_predict(client, &prediction));
}

static void send_move(tw_mirror* client, double x, double y) {
  const tw_value fields[] = {{.kind = TW_REAL, .name = "x", .real = x},
                             {.kind = TW_REAL, .name = "y", .real = y}};
  check(tw_send(client, "Move", &(tw_value){.kind = TW_STRUCT, .count = 2, .items = fields}, NULL));
}

static void print_events(tw_mirror* client) {
  tw_notice notice = {.size = sizeof notice};
  while (check(tw_next(client, &notice)) == TW_OK) {
    if (notice.kind != TW_EVENT || strcmp(notice.name, "RoundOver") != 0) continue;
    printf("round %d is over\n", (int)tw_member(notice.value, "round")->integer);
  }
}

int main(int argc, char** argv) {
  const char* address = argc > 1 ? argv[1] : "127.0.0.1:7777";
  const tw_options options = {.size = sizeof options, .name = "ann"};
  tw_mirror* client = NULL;
  tw_column* bodies = NULL;
  check(tw_connect(address, &options, &client));
  check(tw_column_open(client, "Body", &point_layout, TW_SMOOTH, &bodies));
  start_predicting(client);

  tw_info info = {.size = sizeof info};
  while (check(tw_poll(client, 0.1)) != TW_ENDED) {
    print_events(client);
    check(tw_get_info(client, &info));
    Point me;
    if (check(tw_column_get(bodies, info.entity, &me)) == TW_NONE) continue;
    send_move(client, fmax(-1, fmin(19.5 - me.x, 1)), fmax(-1, fmin(7.5 - me.y, 1)));
    if (info.tick % 60 != 0) continue;

    Point places[1024];
    size_t count = 0;
    check(tw_column_read(bodies, NULL, places, 1024, &count));
    printf("at %.1f, %.1f, with %d bodies in sight\n", me.x, me.y, (int)count);
    check(tw_send(client, "Shoot", &(tw_value){.kind = TW_JSON, .text = "{\"angle\": 0}"}, NULL));
  }
  check(tw_get_info(client, &info));
  puts(info.close_text);
  check(tw_close(client));
  return info.close_code == 1 ? 0 : 1;
}
