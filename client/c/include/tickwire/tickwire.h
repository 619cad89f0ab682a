/* Tickwire's client for C99, and for any language that can call C. It needs no game types: it reads
 * them from the server or from the recording. The manual's page c.md has the guide.
 *
 * Text is UTF-8. Use a mirror and its columns from one thread at a time.
 *
 * The binary interface stays as it is in later releases. Structs gain members only at their end, so
 * set `size` to `sizeof` the struct. The one exception is tw_value, which never changes. */
#ifndef TICKWIRE_TICKWIRE_H
#define TICKWIRE_TICKWIRE_H

#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define TW_API __attribute__((visibility("default")))
#elif defined(TW_BUILDING)
#define TW_API __declspec(dllexport)
#else
#define TW_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Statuses ---- */

/** A status below 0 is an error, which tw_error explains. */
typedef int32_t tw_status;
enum {
  TW_OK = 0,
  /** There is no such thing: no new tick, no further notice, no such entity or component. */
  TW_NONE = 1,
  /** The client has closed, or the recording is at its end. */
  TW_ENDED = 2,
  /** An argument is wrong: a null pointer, an unknown name, a value that does not fit its type. */
  TW_INVALID = -1,
  /** An array is too small. Nothing was written to it, and `count` says what it needs. */
  TW_TOO_SMALL = -2,
  /** No tick has come yet, or the mirror is mending itself after TW_DESYNCED. */
  TW_NOT_READY = -3,
  /** A file cannot be read, or memory has run out. */
  TW_FAILED = -4
};

/** The message of the calling thread's last error. It lasts until that thread's next error. */
TW_API const char* tw_error(void);
/** The library's version, such as "1.1.0". */
TW_API const char* tw_version(void);

/* ---- Values ---- */

/** 0 names no entity. */
typedef uint64_t tw_entity;
/** The entity that holds a game's variables. */
#define TW_GLOBAL ((tw_entity)1 << 32)

enum {
  /** An optional that is empty. */
  TW_NULL = 0,
  /* These five use `integer`. Cast it to uint64_t for TW_UINT and TW_ENTITY. */
  TW_BOOL = 1,
  TW_INT = 2,
  TW_UINT = 3,
  TW_ENTITY = 4,
  /** `text` is the enumerator's name, or null if it has none, and the `count` items are its former
   * names. In a command, the name counts. */
  TW_ENUM = 5,
  TW_REAL = 6,
  /** `text` has `count` bytes and then a NUL. In a command, a `count` of 0 means up to the NUL. */
  TW_TEXT = 7,
  /* These three have `count` items. */
  TW_LIST = 8,
  /** Each item has a `name`. A variant is a struct with one item. */
  TW_STRUCT = 9,
  /** Each item is a list of a key and a value. With keys that are no number or text, it is a list.
   */
  TW_MAP = 10,
  /** Only in what you give: `text` is JSON, which stands for the value. */
  TW_JSON = 11
};

/** A component, a command, an event or a key, as a tree. A key is a text, an integer or a list. */
typedef struct tw_value {
  int32_t kind;
  uint32_t count;
  /** Set for an item of a struct. */
  const char* name;
  /** Null, or what the game called that item before, up to a null pointer. You need not set it. */
  const char* const* former_names;
  int64_t integer;
  double real;
  const char* text;
  const struct tw_value* items;
} tw_value;

/** The item of a struct with this name or former name. Null if there is none, or no struct. */
TW_API const tw_value* tw_member(const tw_value* value, const char* name);

/* ---- Mirrors ---- */

/** A read-only copy of a room, live or from a recording. It only ever shows whole ticks. */
typedef struct tw_mirror tw_mirror;

/** Each member but `size` can be left 0 or null. */
typedef struct tw_options {
  size_t size;
  /** With a name the client joins as a player, and without one it is a spectator. Of a recording,
   * it shows only what this player was sent. */
  const char* name;
  /** For a server that has a key. */
  const char* token;
  /** An earlier client's tw_info.secret, to resume as its player. */
  const char* secret;
  /** A PEM file of the authorities to trust, in place of the system's. */
  const char* ca;
  /** The build that the client says that it is, for a game that checks that. */
  const char* build;
  /** What the game's `on_join` receives. */
  const tw_value* join;
  /** A file in which to record. An existing one is refused unless `overwrite` is set. */
  const char* record;
  int32_t overwrite;
  /** Whether to give up when the server stops with its room saved, and not wait for its return. */
  int32_t close_on_restart;
  /** How long to keep trying after a connection is lost. 0 means 30, and below 0 is not at all. */
  double reconnect_for_seconds;
  /** A server that is silent for this long counts as lost. 0 means 10. */
  double timeout_seconds;
  /** A stream or a file that needs more bytes of memory than this is refused. 0 means 2 GiB. */
  uint64_t memory_limit;
} tw_options;

/** Starts to connect to `host:port`, or to a tcp://, tls://, udp://, quic://, ws:// or wss:// URL,
 * with an optional /room. `options` can be null. A failure to connect shows later, as TW_ENDED. */
TW_API tw_status tw_connect(const char* address, const tw_options* options, tw_mirror** mirror);
/** Opens a recording. It is empty until the first poll, step or seek. */
TW_API tw_status tw_open_replay(const char* file, const tw_options* options, tw_mirror** mirror);
/** Leaves the room, and frees the mirror with all its columns. Null is allowed. */
TW_API tw_status tw_close(tw_mirror* mirror);
/** Ends the connection without leaving, so the room keeps the player for its grace period. */
TW_API tw_status tw_disconnect(tw_mirror* mirror);
/** Replaces the token for later reconnections. */
TW_API tw_status tw_set_token(tw_mirror* mirror, const char* token);

/** Applies the ticks that have arrived, or that have come due in a recording. If there is none it
 * waits for one, or for a change of state, up to `seconds`; with 0 it never blocks. Returns TW_OK
 * if it applied any, and otherwise TW_NONE or TW_ENDED. */
TW_API tw_status tw_poll(tw_mirror* mirror, double seconds);
/** Like tw_poll, but it applies one tick at most. In a recording that is the next, due or not. */
TW_API tw_status tw_step(tw_mirror* mirror, double seconds);
/** Like tw_poll, for a recording, by the caller's own clock: `seconds` have passed. */
TW_API tw_status tw_advance(tw_mirror* mirror, double seconds);

/* These steer a recording, in a file or on a server that replays it. A live room ignores them. */
TW_API tw_status tw_seek(tw_mirror* mirror, uint64_t tick);
TW_API tw_status tw_pause(tw_mirror* mirror, int32_t paused);
/** 1 is real time. From 0.001 to 1,000,000. */
TW_API tw_status tw_set_speed(tw_mirror* mirror, double speed);

enum { TW_CONNECTING = 0, TW_CONNECTED = 1, TW_RECONNECTING = 2, TW_CLOSED = 3 };

/** Its texts are never null, and last until the mirror's next tw_get_info. */
typedef struct tw_info {
  size_t size;
  /** TW_CONNECTING until the first tick. A recording is TW_CLOSED while it is at its end. */
  int32_t state;
  /** The player's number, or 0 for a spectator. */
  uint32_t player;
  /** The player's own entity, or 0 while the mirror lacks it. */
  tw_entity entity;
  uint64_t tick;
  double tick_rate;
  /** The time, in ticks, that smooth columns show. It is as of the last poll. */
  double render_time;
  double round_trip_seconds;
  /** The number of the last command, and of the last whose outcome the mirror shows. */
  uint64_t sent;
  uint64_t acked;
  /** The ends of a recording, in a file or on a server. Both are 0 for a live room. */
  uint64_t first_tick;
  uint64_t last_tick;
  /** How many ticks the last delta covered. It is 1 unless the room thins this client's ticks. */
  uint32_t stride;
  /** Once it is closed: a number of tickwire::CloseCode, such as 1 for a game that is over and -1
   * for a server that cannot be reached. It is 0 before, and for a recording that was cut. */
  int32_t close_code;
  /** Why it closed: for a person, and for a program. */
  const char* close_text;
  const char* close_cause;
  const char* room_name;
  /** The scheme in use, such as "udp", or "tcp" after falling back. It is empty for a file. */
  const char* transport;
  /** Lets its holder play as this player. Keep it private. */
  const char* secret;
  /** A line for each damaged stretch of a file, or for why the client's recording has stopped. */
  const char* problems;
  /* These are tickwire::Client::Figures, to tune a fast game by. */
  uint64_t corrections;
  uint64_t rollbacks;
  uint64_t replayed_ticks;
  uint64_t deepest_rollback;
  uint64_t starved_inputs;
  uint64_t buffered_inputs;
  double render_delay_seconds;
} tw_info;

TW_API tw_status tw_get_info(tw_mirror* mirror, tw_info* info);

/* ---- Reading the state ----
 * A value lasts until the next call that gives one from the same mirror, other than tw_next. A
 * component is named by its type, such as "Health", or by its type and name, such as "int:hp". */

/** The game's types. The manual gives the shape of this value. */
TW_API tw_status tw_schema(tw_mirror* mirror, const tw_value** schema);
/** Lists the entities, or with a `tag` those that have or inherit it. */
TW_API tw_status tw_entities(tw_mirror* mirror, const tw_value* tag, tw_entity* entities,
                             size_t capacity, size_t* count);
/** Finds the entity with this uid. */
TW_API tw_status tw_find(tw_mirror* mirror, const tw_value* uid, tw_entity* entity);
/** A component that the entity has or inherits. */
TW_API tw_status tw_get(tw_mirror* mirror, tw_entity entity, const char* component,
                        const tw_value** value);
/** TW_OK if the entity has or inherits the tag, and otherwise TW_NONE. */
TW_API tw_status tw_has_tag(tw_mirror* mirror, tw_entity entity, const tw_value* tag);
/** Lists the targets of the entity's relations with this tag, and of those that it inherits. */
TW_API tw_status tw_targets(tw_mirror* mirror, tw_entity entity, const tw_value* relation,
                            tw_entity* targets, size_t capacity, size_t* count);
/** All that the entity itself holds: a struct of `id`, `uid`, `tags`, `components`, `relations`. */
TW_API tw_status tw_describe(tw_mirror* mirror, tw_entity entity, const tw_value** value);

/* ---- Notices ---- */

/** Later releases may add kinds. Pass over those that you do not know. */
enum {
  TW_CREATED = 1,
  TW_DESTROYED = 2,
  /** The entity may live on, but this client no longer sees it. */
  TW_OUT_OF_VIEW = 3,
  /** Only for a watched type: `name` was added or changed, and is now `value`. */
  TW_SET = 4,
  TW_UNSET = 5,
  /* `value` is the tag, or the tag of the relation to `target`. */
  TW_TAGGED = 6,
  TW_UNTAGGED = 7,
  TW_RELATED = 8,
  TW_UNRELATED = 9,
  /** `name` is its type, and `tick` is when it was sent. */
  TW_EVENT = 10,
  /** The room said no to a command: `value` has its number as `command`, and a `reason`. */
  TW_REJECTED = 11,
  /** The mirror jumped ahead, and missed the events of the ticks from `first` to `last`. */
  TW_SKIPPED = 12,
  /** The room went back to a save: `value` has `from_tick`, `to_tick` and `lost_commands`. */
  TW_ROLLED_BACK = 13,
  /** The mirror was found to differ from the room, and is mending itself. `value` says how. */
  TW_DESYNCED = 14
};

/** What does not apply to its kind is 0 or null. Its pointers last until the next tw_next. */
typedef struct tw_notice {
  size_t size;
  int32_t kind;
  uint64_t tick;
  tw_entity entity;
  /** Of a relation, or of a component that is on a link. */
  tw_entity target;
  const char* name;
  /** As in tw_value. */
  const char* const* former_names;
  const tw_value* value;
} tw_notice;

/** Takes the next thing that happened in the last poll, step, advance or seek. The next of those
 * drops what has not been taken. A new entity's parts are reported too, and a lost one's are not.
 */
TW_API tw_status tw_next(tw_mirror* mirror, tw_notice* notice);
/** From now on, reports the changes of all components of this type. Before the first tick the name
 * cannot be checked, so a wrong one is then the error of the call that applies that tick. */
TW_API tw_status tw_watch(tw_mirror* mirror, const char* type);

/* ---- Commands ---- */

/** Queues a command, once the first tick has come. Fields that are left out are zero. The room
 * applies or rejects each command once and in order. `number`, which can be null, gets its number.
 * A client that has closed returns TW_ENDED, and the number 0.
 *
 * A game's `each_tick` command is not queued. It becomes the player's input, which the client sends
 * for each tick until it is given another. Give it in each frame, after the poll. */
TW_API tw_status tw_send(tw_mirror* mirror, const char* command, const tw_value* value,
                         uint64_t* number);

/* ---- Columns ---- */

/** How a number lies in your struct. A bool takes one byte. */
enum {
  TW_AS_BOOL = 1,
  TW_AS_INT8 = 2,
  TW_AS_UINT8 = 3,
  TW_AS_INT16 = 4,
  TW_AS_UINT16 = 5,
  TW_AS_INT32 = 6,
  TW_AS_UINT32 = 7,
  TW_AS_INT64 = 8,
  TW_AS_UINT64 = 9,
  TW_AS_FLOAT = 10,
  TW_AS_DOUBLE = 11
};

/** Where one number of a game's type goes in your struct. */
typedef struct tw_field {
  /** A path such as "x", "at.y" or "slots.2". It is "value" if the type is no struct. */
  const char* name;
  int32_t type;
  size_t offset;
  /** For an enum: null to get the server's numbers, or a struct of your own numbers by name. An
   * enumerator that it lacks is then 0. */
  const tw_value* enumerators;
} tw_field;

/** Describes a struct of yours, which need not have all of the game's fields. */
typedef struct tw_layout {
  size_t size;
  size_t row_size;
  const tw_field* fields;
  size_t field_count;
  /** sizeof(tw_field) */
  size_t field_size;
} tw_layout;

/** Initializers: for a member that has the name of the game's field, and from an array of them. */
#define TW_FIELD(Struct, member, type) {#member, type, offsetof(Struct, member), NULL}
#define TW_LAYOUT(Struct, fields) \
  {sizeof(tw_layout), sizeof(Struct), fields, sizeof(fields) / sizeof(tw_field), sizeof(tw_field)}

/** One component of all the entities that have or inherit it, as structs of yours. */
typedef struct tw_column tw_column;

/** A flag: the column shows what to draw. Its numbers glide from tick to tick at the render time,
 * and the player's own row follows tw_predict. Without it, a column shows the newest tick. */
enum { TW_SMOOTH = 1 };

/** It copies the layout. Before the first tick the names cannot be checked, so a wrong one is then
 * the error of each read. */
TW_API tw_status tw_column_open(tw_mirror* mirror, const char* component, const tw_layout* layout,
                                uint32_t flags, tw_column** column);
/** Null is allowed. */
TW_API tw_status tw_column_close(tw_column* column);
/** Fills two arrays of `capacity` items, either of which can be null. With both null it only
 * counts. The order means nothing. It writes only the layout's fields, and a number that one of
 * them cannot hold is an error. */
TW_API tw_status tw_column_read(tw_column* column, tw_entity* entities, void* rows, size_t capacity,
                                size_t* count);
/** The row of one entity. */
TW_API tw_status tw_column_get(tw_column* column, tw_entity entity, void* row);

/* ---- Prediction ---- */

/** One tick of a prediction. Its pointers last until the predictor returns. */
typedef struct tw_step_info {
  size_t size;
  /** The player's own components as your structs, in the order of tw_prediction. Change them. */
  void* const* rows;
  /** This tick's input, and that of the tick before, to see whether a button has just gone down. */
  const void* input;
  const void* previous;
  /** Of game time, in one tick. */
  double seconds;
  /** The tick in which the room is expected to use this input. */
  uint64_t tick;
  /** This input was predicted before. Play no sound and start no effect again. */
  int32_t replayed;
} tw_step_info;

/** Does to the rows what the room's systems do in one tick. It can read its mirror, such as walls
 * from a column without TW_SMOOTH, but it cannot move it, send, or close anything. The values that
 * it reads do not end those that its caller has. */
typedef void (*tw_predictor)(const tw_step_info* step, void* user);

typedef struct tw_prediction {
  size_t size;
  /** The game's `each_tick` command, and your struct for it. */
  const char* input;
  const tw_layout* input_layout;
  /** From 1 to 64 components that the game declares as `predicted`, and your struct for each. Only
   * the fields that those have are predicted. */
  const char* const* components;
  const tw_layout* const* layouts;
  size_t count;
  tw_predictor predictor;
  void* user;
  /** In this time, about two thirds of a correction are made up for. Up to 10. 0 means 0.1, and
   * below 0 shows each at once. */
  double smoothing_seconds;
} tw_prediction;

/** Makes smooth columns show the player's own entity ahead of the room, while it has all of these
 * components. The predictor runs once for each input that is sent, and again whenever the room
 * turns out to have disagreed. It copies `prediction`, which replaces any earlier one. Null ends
 * that.
 *
 * Before the first tick the names cannot be checked. A wrong one, or a number that does not fit,
 * ends the prediction, and is the error of the poll or the send that finds it. */
TW_API tw_status tw_predict(tw_mirror* mirror, const tw_prediction* prediction);

#ifdef __cplusplus
}
#endif

#endif
