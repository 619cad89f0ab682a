// The binary interface of the C library and of game modules in Tickwire 1.1, on a system of 64
// bits. It is only compiled, and it must not change.
#include <cstddef>
#include <type_traits>

#include "game.h"

#define FUNCTION(name, ...) static_assert(std::is_same_v<decltype(name), __VA_ARGS__>)
#define MEMBER(Struct, name, offset, Type) \
  static_assert(offsetof(Struct, name) == (offset) && std::is_same_v<decltype(Struct::name), Type>)

FUNCTION(tw_error, const char*());
FUNCTION(tw_version, const char*());
FUNCTION(tw_member, const tw_value*(const tw_value*, const char*));
FUNCTION(tw_connect, tw_status(const char*, const tw_options*, tw_mirror**));
FUNCTION(tw_open_replay, tw_status(const char*, const tw_options*, tw_mirror**));
FUNCTION(tw_close, tw_status(tw_mirror*));
FUNCTION(tw_disconnect, tw_status(tw_mirror*));
FUNCTION(tw_set_token, tw_status(tw_mirror*, const char*));
FUNCTION(tw_poll, tw_status(tw_mirror*, double));
FUNCTION(tw_step, tw_status(tw_mirror*, double));
FUNCTION(tw_advance, tw_status(tw_mirror*, double));
FUNCTION(tw_seek, tw_status(tw_mirror*, uint64_t));
FUNCTION(tw_pause, tw_status(tw_mirror*, int32_t));
FUNCTION(tw_set_speed, tw_status(tw_mirror*, double));
FUNCTION(tw_get_info, tw_status(tw_mirror*, tw_info*));
FUNCTION(tw_schema, tw_status(tw_mirror*, const tw_value**));
FUNCTION(tw_entities, tw_status(tw_mirror*, const tw_value*, tw_entity*, size_t, size_t*));
FUNCTION(tw_find, tw_status(tw_mirror*, const tw_value*, tw_entity*));
FUNCTION(tw_get, tw_status(tw_mirror*, tw_entity, const char*, const tw_value**));
FUNCTION(tw_has_tag, tw_status(tw_mirror*, tw_entity, const tw_value*));
FUNCTION(tw_targets,
         tw_status(tw_mirror*, tw_entity, const tw_value*, tw_entity*, size_t, size_t*));
FUNCTION(tw_describe, tw_status(tw_mirror*, tw_entity, const tw_value**));
FUNCTION(tw_next, tw_status(tw_mirror*, tw_notice*));
FUNCTION(tw_watch, tw_status(tw_mirror*, const char*));
FUNCTION(tw_send, tw_status(tw_mirror*, const char*, const tw_value*, uint64_t*));
FUNCTION(tw_column_open,
         tw_status(tw_mirror*, const char*, const tw_layout*, uint32_t, tw_column**));
FUNCTION(tw_column_close, tw_status(tw_column*));
FUNCTION(tw_column_read, tw_status(tw_column*, tw_entity*, void*, size_t, size_t*));
FUNCTION(tw_column_get, tw_status(tw_column*, tw_entity, void*));
FUNCTION(tw_predict, tw_status(tw_mirror*, const tw_prediction*));
FUNCTION(tw_game_open, tw_status(const tw_game_options*, tw_game**));
FUNCTION(tw_game_close, tw_status(tw_game*));
FUNCTION(tw_game_join, tw_status(tw_game*, const tw_options*, const tw_network*, tw_mirror**));
FUNCTION(tw_game_tick, tw_status(tw_game*, int32_t));
FUNCTION(tw_game_tick_number, tw_status(tw_game*, uint64_t*));
FUNCTION(tw_game_send, tw_status(tw_mirror* const*, size_t, const char*, const double*, size_t));
FUNCTION(tw_game_read, tw_status(tw_column* const*, size_t, tw_entity*, void*, size_t));
FUNCTION(tw_game_get, tw_status(tw_game*, tw_entity, const char*, const tw_value**));
FUNCTION(tw_game_set, tw_status(tw_game*, tw_entity, const char*, const tw_value*));

static_assert(std::is_same_v<tw_status, int32_t> && std::is_same_v<tw_entity, uint64_t>);
static_assert(std::is_same_v<tw_predictor, void (*)(const tw_step_info*, void*)>);
static_assert(TW_GLOBAL == 4294967296);
static_assert(TW_OK == 0 && TW_NONE == 1 && TW_ENDED == 2 && TW_INVALID == -1 &&
              TW_TOO_SMALL == -2 && TW_NOT_READY == -3 && TW_FAILED == -4);
static_assert(TW_NULL == 0 && TW_BOOL == 1 && TW_INT == 2 && TW_UINT == 3 && TW_ENTITY == 4 &&
              TW_ENUM == 5 && TW_REAL == 6 && TW_TEXT == 7 && TW_LIST == 8 && TW_STRUCT == 9 &&
              TW_MAP == 10 && TW_JSON == 11);
static_assert(TW_CONNECTING == 0 && TW_CONNECTED == 1 && TW_RECONNECTING == 2 && TW_CLOSED == 3);
static_assert(TW_CREATED == 1 && TW_DESTROYED == 2 && TW_OUT_OF_VIEW == 3 && TW_SET == 4 &&
              TW_UNSET == 5 && TW_TAGGED == 6 && TW_UNTAGGED == 7 && TW_RELATED == 8 &&
              TW_UNRELATED == 9 && TW_EVENT == 10 && TW_REJECTED == 11 && TW_SKIPPED == 12 &&
              TW_ROLLED_BACK == 13 && TW_DESYNCED == 14);
static_assert(TW_AS_BOOL == 1 && TW_AS_INT8 == 2 && TW_AS_UINT8 == 3 && TW_AS_INT16 == 4 &&
              TW_AS_UINT16 == 5 && TW_AS_INT32 == 6 && TW_AS_UINT32 == 7 && TW_AS_INT64 == 8 &&
              TW_AS_UINT64 == 9 && TW_AS_FLOAT == 10 && TW_AS_DOUBLE == 11);
static_assert(TW_SMOOTH == 1);

MEMBER(tw_value, kind, 0, int32_t);
MEMBER(tw_value, count, 4, uint32_t);
MEMBER(tw_value, name, 8, const char*);
MEMBER(tw_value, former_names, 16, const char* const*);
MEMBER(tw_value, integer, 24, int64_t);
MEMBER(tw_value, real, 32, double);
MEMBER(tw_value, text, 40, const char*);
MEMBER(tw_value, items, 48, const tw_value*);

MEMBER(tw_options, size, 0, size_t);
MEMBER(tw_options, name, 8, const char*);
MEMBER(tw_options, token, 16, const char*);
MEMBER(tw_options, secret, 24, const char*);
MEMBER(tw_options, ca, 32, const char*);
MEMBER(tw_options, build, 40, const char*);
MEMBER(tw_options, join, 48, const tw_value*);
MEMBER(tw_options, record, 56, const char*);
MEMBER(tw_options, overwrite, 64, int32_t);
MEMBER(tw_options, close_on_restart, 68, int32_t);
MEMBER(tw_options, reconnect_for_seconds, 72, double);
MEMBER(tw_options, timeout_seconds, 80, double);
MEMBER(tw_options, memory_limit, 88, uint64_t);

MEMBER(tw_info, size, 0, size_t);
MEMBER(tw_info, state, 8, int32_t);
MEMBER(tw_info, player, 12, uint32_t);
MEMBER(tw_info, entity, 16, tw_entity);
MEMBER(tw_info, tick, 24, uint64_t);
MEMBER(tw_info, tick_rate, 32, double);
MEMBER(tw_info, render_time, 40, double);
MEMBER(tw_info, round_trip_seconds, 48, double);
MEMBER(tw_info, sent, 56, uint64_t);
MEMBER(tw_info, acked, 64, uint64_t);
MEMBER(tw_info, first_tick, 72, uint64_t);
MEMBER(tw_info, last_tick, 80, uint64_t);
MEMBER(tw_info, stride, 88, uint32_t);
MEMBER(tw_info, close_code, 92, int32_t);
MEMBER(tw_info, close_text, 96, const char*);
MEMBER(tw_info, close_cause, 104, const char*);
MEMBER(tw_info, room_name, 112, const char*);
MEMBER(tw_info, transport, 120, const char*);
MEMBER(tw_info, secret, 128, const char*);
MEMBER(tw_info, problems, 136, const char*);
MEMBER(tw_info, corrections, 144, uint64_t);
MEMBER(tw_info, rollbacks, 152, uint64_t);
MEMBER(tw_info, replayed_ticks, 160, uint64_t);
MEMBER(tw_info, deepest_rollback, 168, uint64_t);
MEMBER(tw_info, starved_inputs, 176, uint64_t);
MEMBER(tw_info, buffered_inputs, 184, uint64_t);
MEMBER(tw_info, render_delay_seconds, 192, double);

MEMBER(tw_notice, size, 0, size_t);
MEMBER(tw_notice, kind, 8, int32_t);
MEMBER(tw_notice, tick, 16, uint64_t);
MEMBER(tw_notice, entity, 24, tw_entity);
MEMBER(tw_notice, target, 32, tw_entity);
MEMBER(tw_notice, name, 40, const char*);
MEMBER(tw_notice, former_names, 48, const char* const*);
MEMBER(tw_notice, value, 56, const tw_value*);

MEMBER(tw_field, name, 0, const char*);
MEMBER(tw_field, type, 8, int32_t);
MEMBER(tw_field, offset, 16, size_t);
MEMBER(tw_field, enumerators, 24, const tw_value*);

MEMBER(tw_layout, size, 0, size_t);
MEMBER(tw_layout, row_size, 8, size_t);
MEMBER(tw_layout, fields, 16, const tw_field*);
MEMBER(tw_layout, field_count, 24, size_t);
MEMBER(tw_layout, field_size, 32, size_t);

MEMBER(tw_step_info, size, 0, size_t);
MEMBER(tw_step_info, rows, 8, void* const*);
MEMBER(tw_step_info, input, 16, const void*);
MEMBER(tw_step_info, previous, 24, const void*);
MEMBER(tw_step_info, seconds, 32, double);
MEMBER(tw_step_info, tick, 40, uint64_t);
MEMBER(tw_step_info, replayed, 48, int32_t);

MEMBER(tw_prediction, size, 0, size_t);
MEMBER(tw_prediction, input, 8, const char*);
MEMBER(tw_prediction, input_layout, 16, const tw_layout*);
MEMBER(tw_prediction, components, 24, const char* const*);
MEMBER(tw_prediction, layouts, 32, const tw_layout* const*);
MEMBER(tw_prediction, count, 40, size_t);
MEMBER(tw_prediction, predictor, 48, tw_predictor);
MEMBER(tw_prediction, user, 56, void*);
MEMBER(tw_prediction, smoothing_seconds, 64, double);

MEMBER(tw_game_options, size, 0, size_t);
MEMBER(tw_game_options, seed, 8, uint64_t);
MEMBER(tw_game_options, tick_rate, 16, double);
MEMBER(tw_game_options, settings, 24, const tw_value*);
MEMBER(tw_game_options, scene, 32, const char*);
MEMBER(tw_game_options, record, 40, const char*);
MEMBER(tw_game_options, overwrite, 48, int32_t);

MEMBER(tw_network, size, 0, size_t);
MEMBER(tw_network, latency_seconds, 8, double);
MEMBER(tw_network, jitter_seconds, 16, double);
MEMBER(tw_network, loss, 24, double);
MEMBER(tw_network, quic, 32, int32_t);

static_assert(sizeof(tw_value) == 56);
