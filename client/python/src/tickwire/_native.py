"""tickwire.h and a game module's game.h, member for member."""

import ctypes
import functools
import os
import sys
from collections.abc import Callable
from ctypes import c_char_p, c_double, c_int32, c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path

OK, NONE, ENDED, INVALID, TOO_SMALL = 0, 1, 2, -1, -2
SMOOTH = 1


class Error(Exception):
    """An error of the library's, whose message names the cause."""


class Value(ctypes.Structure):
    _fields_ = [
        ("kind", c_int32),
        ("count", c_uint32),
        ("name", c_char_p),
        ("former_names", c_void_p),
        ("integer", c_int64),
        ("real", c_double),
        ("text", c_void_p),
        ("items", c_void_p),
    ]


class Options(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("name", c_char_p),
        ("token", c_char_p),
        ("secret", c_char_p),
        ("ca", c_char_p),
        ("build", c_char_p),
        ("join", c_void_p),
        ("record", c_char_p),
        ("overwrite", c_int32),
        ("close_on_restart", c_int32),
        ("reconnect_for_seconds", c_double),
        ("timeout_seconds", c_double),
        ("memory_limit", c_uint64),
    ]


class Info(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("state", c_int32),
        ("player", c_uint32),
        ("entity", c_uint64),
        ("tick", c_uint64),
        ("tick_rate", c_double),
        ("render_time", c_double),
        ("round_trip_seconds", c_double),
        ("sent", c_uint64),
        ("acked", c_uint64),
        ("first_tick", c_uint64),
        ("last_tick", c_uint64),
        ("stride", c_uint32),
        ("close_code", c_int32),
        ("close_text", c_char_p),
        ("close_cause", c_char_p),
        ("room_name", c_char_p),
        ("transport", c_char_p),
        ("secret", c_char_p),
        ("problems", c_char_p),
        ("corrections", c_uint64),
        ("rollbacks", c_uint64),
        ("replayed_ticks", c_uint64),
        ("deepest_rollback", c_uint64),
        ("starved_inputs", c_uint64),
        ("buffered_inputs", c_uint64),
        ("render_delay_seconds", c_double),
    ]


class Notice(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("kind", c_int32),
        ("tick", c_uint64),
        ("entity", c_uint64),
        ("target", c_uint64),
        ("name", c_char_p),
        ("former_names", ctypes.POINTER(c_char_p)),
        ("value", c_void_p),
    ]


class Field(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("type", c_int32),
        ("offset", c_size_t),
        ("enumerators", c_void_p),
    ]


class Layout(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("row_size", c_size_t),
        ("fields", ctypes.POINTER(Field)),
        ("field_count", c_size_t),
        ("field_size", c_size_t),
    ]


class GameOptions(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("seed", c_uint64),
        ("tick_rate", c_double),
        ("settings", c_void_p),
        ("scene", c_char_p),
        ("record", c_char_p),
        ("overwrite", c_int32),
    ]


class Network(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("latency_seconds", c_double),
        ("jitter_seconds", c_double),
        ("loss", c_double),
        ("quic", c_int32),
    ]


class StepInfo(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("rows", ctypes.POINTER(c_void_p)),
        ("input", c_void_p),
        ("previous", c_void_p),
        ("seconds", c_double),
        ("tick", c_uint64),
        ("replayed", c_int32),
    ]


Predictor = ctypes.CFUNCTYPE(None, c_void_p, c_void_p)


class Prediction(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("input", c_char_p),
        ("input_layout", ctypes.POINTER(Layout)),
        ("components", ctypes.POINTER(c_char_p)),
        ("layouts", ctypes.POINTER(ctypes.POINTER(Layout))),
        ("count", c_size_t),
        ("predictor", Predictor),
        ("user", c_void_p),
        ("smoothing_seconds", c_double),
    ]


_CLIENT_FUNCTIONS = {
    "tw_connect": (c_char_p, c_void_p, c_void_p),
    "tw_open_replay": (c_char_p, c_void_p, c_void_p),
    "tw_close": (c_void_p,),
    "tw_disconnect": (c_void_p,),
    "tw_set_token": (c_void_p, c_char_p),
    "tw_poll": (c_void_p, c_double),
    "tw_step": (c_void_p, c_double),
    "tw_advance": (c_void_p, c_double),
    "tw_seek": (c_void_p, c_uint64),
    "tw_pause": (c_void_p, c_int32),
    "tw_set_speed": (c_void_p, c_double),
    "tw_get_info": (c_void_p, c_void_p),
    "tw_schema": (c_void_p, c_void_p),
    "tw_entities": (c_void_p, c_void_p, c_void_p, c_size_t, c_void_p),
    "tw_find": (c_void_p, c_void_p, c_void_p),
    "tw_get": (c_void_p, c_uint64, c_char_p, c_void_p),
    "tw_has_tag": (c_void_p, c_uint64, c_void_p),
    "tw_targets": (c_void_p, c_uint64, c_void_p, c_void_p, c_size_t, c_void_p),
    "tw_describe": (c_void_p, c_uint64, c_void_p),
    "tw_next": (c_void_p, c_void_p),
    "tw_watch": (c_void_p, c_char_p),
    "tw_send": (c_void_p, c_char_p, c_void_p, c_void_p),
    "tw_column_open": (c_void_p, c_char_p, c_void_p, c_uint32, c_void_p),
    "tw_column_read": (c_void_p, c_void_p, c_void_p, c_size_t, c_void_p),
    "tw_predict": (c_void_p, c_void_p),
}
_GAME_FUNCTIONS = {
    "tw_game_open": (c_void_p, c_void_p),
    "tw_game_close": (c_void_p,),
    "tw_game_join": (c_void_p, c_void_p, c_void_p, c_void_p),
    "tw_game_tick": (c_void_p, c_int32),
    "tw_game_tick_number": (c_void_p, c_void_p),
    "tw_game_send": (c_void_p, c_size_t, c_char_p, c_void_p, c_size_t),
    "tw_game_read": (c_void_p, c_size_t, c_void_p, c_void_p, c_size_t),
    "tw_game_get": (c_void_p, c_uint64, c_char_p, c_void_p),
    "tw_game_set": (c_void_p, c_uint64, c_char_p, c_void_p),
}


class Library(ctypes.CDLL):
    """The C library, or a game module with its own copy of that. Each call releases the GIL."""

    def __init__(self, path: Path, is_game: bool) -> None:
        try:
            super().__init__(str(path))
        except OSError as error:
            raise Error(f"cannot load {error}") from None
        for name, arguments in (_CLIENT_FUNCTIONS | (_GAME_FUNCTIONS if is_game else {})).items():
            if not hasattr(self, name):
                raise Error(f"{path} lacks {name}; a game is built by tickwire_game_module()")
            getattr(self, name).argtypes = arguments
        self.tw_error.restype = c_char_p

    def prepare(self, name: str, *first: object) -> Callable[..., int]:
        """A function with its first arguments, for a call that is made in every step.

        It converts nothing, which halves the cost: each argument must be bytes, or of its C type.
        """
        return functools.partial(self[name], *first)

    def check(self, status: int) -> int:
        """Returns the status, unless it is an error."""
        if status < 0:
            raise Error(self.tw_error().decode(errors="replace"))
        return status


def close_handle(close: Callable[[c_void_p], int], handle: c_void_p) -> int:
    """Makes it null, for all that share it: `__del__` and `atexit` can run after a finalizer."""
    status = close(handle)
    if status != INVALID:
        handle.value = None
    return status


@functools.cache
def client_library() -> Library:
    names = {"win32": "tickwire.dll", "darwin": "libtickwire.dylib"}
    return Library(Path(__file__).with_name(names.get(sys.platform, "libtickwire.so")), False)


def c_text(text: str | os.PathLike[str] | None) -> bytes | None:
    """C would take a NUL inside the text for its end."""
    if text is None:
        return None
    encoded = os.fspath(text).encode(errors="surrogateescape")
    if b"\0" in encoded:
        raise ValueError(f"{text!r} holds the character NUL")
    return encoded


def c_whole(number: int, what: str) -> int:
    """ctypes would wrap a number that does not fit, without a word."""
    whole = number.__index__() if hasattr(number, "__index__") else -1
    if not 0 <= whole < 2**64:
        raise ValueError(f"{what} must be a whole number from 0 to 2**64 - 1, not {number!r}")
    return whole
