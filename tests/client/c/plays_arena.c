/* Usage: plays_arena ADDRESS NEW_RECORDING [CA]
 * Plays `tickwire-server run arena --set opponents=0`, beside a spectator, and replays that. */
#include <string.h>

#include "check.h"

typedef struct Point {
  double x, y;
} Point;

static const tw_field point_fields[] = {TW_FIELD(Point, x, TW_AS_DOUBLE),
                                        TW_FIELD(Point, y, TW_AS_DOUBLE)};
static const tw_layout point_layout = TW_LAYOUT(Point, point_fields);
static const char name[] = "Zo\xc3\xab";

static tw_info info_of(tw_mirror* mirror) {
  tw_info info = {.size = sizeof info};
  OK(tw_get_info(mirror, &info));
  return info;
}

static void step(tw_mirror* mirror) {
  tw_status status = TW_NONE;
  for (int tries = 0; tries < 5 && status == TW_NONE; ++tries) status = tw_step(mirror, 30);
  OK(status);
}

static Point place_of(tw_column* bodies, tw_entity entity) {
  Point place;
  OK(tw_column_get(bodies, entity, &place));
  return place;
}

static void walk(const tw_step_info* info, void* moves) {
  const double way = ((const Point*)info->input)->x;
  ((Point*)info->rows[0])->x += way / 8;
  *(int*)moves += way > 0;
}

static tw_status send(tw_mirror* mirror, const char* command, const char* json, uint64_t* number) {
  const tw_value value = {.kind = TW_JSON, .text = json};
  return tw_send(mirror, command, &value, number);
}

/* Returns the arrow. */
static tw_entity shoot(tw_mirror* player) {
  const tw_value angle = {.kind = TW_REAL, .name = "angle", .real = 0};
  const tw_value shot = {.kind = TW_STRUCT, .count = 1, .items = &angle};
  uint64_t number = 0;
  OK(tw_send(player, "Shoot", &shot, &number));
  while (info_of(player).acked < number) step(player);
  tw_notice notice = {.size = sizeof notice};
  while (tw_next(player, &notice) == TW_OK && notice.kind != TW_RELATED) continue;
  CHECK(notice.kind == TW_RELATED && notice.target == info_of(player).entity);
  return notice.entity;
}

static void make_mistakes(tw_mirror* player, tw_column* bodies) {
  const tw_value* value = NULL;
  CHECK(send(player, "Shot", "{}", NULL) == TW_INVALID && strstr(tw_error(), "Shoot"));
  CHECK(send(player, "Shoot", "{\"angle\": \"up\"}", NULL) == TW_INVALID &&
        strstr(tw_error(), "angle"));
  CHECK(tw_get(player, 1, NULL, &value) == TW_INVALID && strstr(tw_error(), "component is null"));
  Point row;
  size_t count = 0;
  CHECK(tw_column_read(bodies, NULL, &row, 1, &count) == TW_TOO_SMALL && count == 2);
}

static void replay(const char* file, tw_entity me, uint64_t tick, Point place) {
  tw_mirror* recording = NULL;
  tw_column* bodies = NULL;
  OK(tw_open_replay(file, NULL, &recording));
  OK(tw_column_open(recording, "Body", &point_layout, 0, &bodies));
  OK(tw_seek(recording, tick));
  CHECK(info_of(recording).entity == me && place_of(bodies, me).x == place.x);
  while (tw_step(recording, 0) == TW_OK) continue;
  CHECK(info_of(recording).state == TW_CLOSED &&
        info_of(recording).tick == info_of(recording).last_tick);
  OK(tw_close(recording));
}

int main(int argc, char** argv) {
  CHECK(argc >= 3);
  const char* ca = argc > 3 ? argv[3] : NULL;
  const tw_options as_player = {
      .size = sizeof as_player, .name = name, .record = argv[2], .ca = ca};
  const tw_options as_spectator = {.size = sizeof as_spectator, .ca = ca};
  tw_mirror* player = NULL;
  tw_mirror* spectator = NULL;
  tw_column* bodies = NULL;
  tw_column* predicted = NULL;
  tw_column* watched = NULL;
  int calls = 0;
  OK(tw_connect(argv[1], &as_player, &player));
  OK(tw_column_open(player, "Body", &point_layout, 0, &bodies));
  OK(tw_column_open(player, "Body", &point_layout, TW_SMOOTH, &predicted));
  CHECK(send(player, "Move", "{}", NULL) == TW_NOT_READY);
  step(player);

  const tw_entity me = info_of(player).entity;
  const tw_value* archer = NULL;
  OK(tw_get(player, me, "Archer", &archer));
  CHECK(strcmp(tw_member(archer, "name")->text, name) == 0);
  CHECK(strcmp(tw_member(archer, "side")->text, "red") == 0);
  CHECK(shoot(player) != me);
  make_mistakes(player, bodies);

  const Point start = place_of(bodies, me);
  const char* const body = "Body";
  const tw_layout* const layout = &point_layout;
  const tw_prediction prediction = {
      sizeof prediction, "Move", layout, &body, &layout, 1, walk, &calls, 0};
  OK(tw_predict(player, &prediction));
  OK(send(player, "Move", "{\"x\": 1}", NULL));
  while (place_of(bodies, me).x == start.x || place_of(predicted, me).x <= place_of(bodies, me).x)
    step(player);
  CHECK(calls > 0);

  OK(tw_connect(argv[1], &as_spectator, &spectator));
  OK(tw_column_open(spectator, "Body", &point_layout, 0, &watched));
  step(spectator);
  while (info_of(player).tick != info_of(spectator).tick) {
    step(info_of(player).tick < info_of(spectator).tick ? player : spectator);
  }
  const Point place = place_of(bodies, me);
  const uint64_t tick = info_of(player).tick;
  CHECK(place_of(watched, me).x == place.x && info_of(spectator).player == 0);

  (void)printf("played over %s\n", info_of(player).transport);
  OK(tw_close(player));
  while (tw_describe(spectator, me, &archer) == TW_OK) step(spectator);
  OK(tw_close(spectator));
  replay(argv[2], me, tick, place);
  return 0;
}
