/* What a game module has besides the whole of tickwire.h. Only the Python package calls it, but
 * the two can be of different releases, so it is kept by the rules of that header. */
#ifndef TICKWIRE_GAME_H
#define TICKWIRE_GAME_H

#include "tickwire/tickwire.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A room of the module's game, on virtual time. Use it and its mirrors from one thread at a time.
 */
typedef struct tw_game tw_game;

/** As tickwire::RoomOptions. A `tick_rate` of 0 is the default. */
typedef struct tw_game_options {
  size_t size;
  uint64_t seed;
  double tick_rate;
  /** A struct of texts, numbers and bools. */
  const tw_value* settings;
  const char* scene;
  const char* record;
  int32_t overwrite;
} tw_game_options;

/** As tickwire::Network. */
typedef struct tw_network {
  size_t size;
  double latency_seconds;
  double jitter_seconds;
  double loss;
  /** Whether the connection is QUIC, and not TCP. */
  int32_t quic;
} tw_network;

TW_API tw_status tw_game_open(const tw_game_options* options, tw_game** game);
/** Stops the room, finishes its recording and frees it, even if that fails. Its mirrors keep their
 * last tick, and still need tw_close. */
TW_API tw_status tw_game_close(tw_game* game);
/** Drops the mirrors' notices, adds a player or a spectator, and ticks until that is in. Each tick
 * of the game polls it. */
TW_API tw_status tw_game_join(tw_game* game, const tw_options* options, const tw_network* network,
                              tw_mirror** mirror);
/** Ticks once, and first drops the mirrors' notices unless they are to be kept. Returns TW_ENDED
 * once the game is over. */
TW_API tw_status tw_game_tick(tw_game* game, int32_t keep_notices);
TW_API tw_status tw_game_tick_number(tw_game* game, uint64_t* tick);

/** Has each mirror send a command, whose numbers are one row of a matrix. Nothing is sent unless
 * all the rows fit the command. */
TW_API tw_status tw_game_send(tw_mirror* const* mirrors, size_t count, const char* command,
                              const double* rows, size_t width);
/** Reads each column into `capacity` items of the two arrays. The player's own row comes first, and
 * what is left over is zero. */
TW_API tw_status tw_game_read(tw_column* const* columns, size_t count, tw_entity* entities,
                              void* rows, size_t capacity);

/* These reach into the room itself, with its server-only components and without precisions. */
TW_API tw_status tw_game_get(tw_game* game, tw_entity entity, const char* component,
                             const tw_value** value);
/** Fields that are left out keep their values, or have their defaults if the component is new. */
TW_API tw_status tw_game_set(tw_game* game, tw_entity entity, const char* component,
                             const tw_value* value);

#ifdef __cplusplus
}
#endif

#endif
