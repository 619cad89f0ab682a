"""The mirror of a live room."""

import ctypes
import functools
import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from tickwire import _native
from tickwire._mirror import Mirror, RowTypes
from tickwire._native import Error, Library, c_text, c_whole, client_library
from tickwire._predictor import callback_for, run_step
from tickwire._values import ValueWriter

command_name = functools.lru_cache(maxsize=256)(c_text)


class Figures(NamedTuple):
    """What to tune a fast game by, as in C++. The render delay is in seconds."""

    corrections: int
    rollbacks: int
    replayed_ticks: int
    deepest_rollback: int
    starved_inputs: int
    buffered_inputs: int
    render_delay: float


class Client(Mirror):
    """It reconnects and sends heartbeats in the background, but changes only as it is polled."""

    def __init__(self, library: Library, handle: ctypes.c_void_p, row_types: RowTypes) -> None:
        super().__init__(library, handle, row_types)
        self._number = ctypes.c_uint64()
        self._number_address = ctypes.addressof(self._number)
        self._callback: object = None
        # Set once the Game that it played in has been closed or reset.
        self._is_left_over = False

    @property
    def sent(self) -> int:
        """The number of the last command."""
        return int(self._info().sent)

    @property
    def acked(self) -> int:
        """The mirror shows the outcome of every command up to this number."""
        return int(self._info().acked)

    @property
    def round_trip_time(self) -> float:
        """In seconds."""
        return float(self._info().round_trip_seconds)

    @property
    def figures(self) -> Figures:
        info = self._info()
        counts = (getattr(info, name) for name in Figures._fields[:-1])
        return Figures._make((*counts, info.render_delay_seconds))

    @property
    def transport(self) -> str:
        """The scheme in use, such as "udp", or "tcp" after falling back."""
        return str(self._info().transport, "ascii")

    @property
    def secret(self) -> str:
        """Lets its holder play as this player. Keep it private."""
        return str(self._info().secret, "ascii")

    def send(self, command: str, value: Any = None) -> int:
        """Queues a command, and returns its number. Fields that are left out are zero.

        The game's each_tick command becomes the player's input instead, which the client sends for
        each tick until it is given another. A client that has ended sends nothing, and returns 0.
        """
        written = self._writer.write({} if value is None else value)
        status = self._library.tw_send(
            self._handle, command_name(command), written, self._number_address
        )
        if status < 0 or self._raised:
            self._library.check(status)
            self._reraise()
        return self._number.value

    def predict(
        self,
        components: Sequence[str],
        input: str,
        predictor: Callable[..., None],
        *,
        smoothing: float = 0.1,
    ) -> None:
        """Makes smooth columns show these components of the player's own entity ahead of the room.

        `predictor(*components, input, step)` changes their records as the room's systems do in one
        tick. It runs once for each input that is sent, and again whenever the room turns out to
        have disagreed. It can read the client, but not poll it or send. It replaces any earlier
        one. In `smoothing` seconds, about two thirds of a correction are made up for.
        """
        if isinstance(components, str):
            raise TypeError(f"the components are a list of names, such as [{components!r}]")
        if not 0 <= smoothing <= 10:
            raise ValueError(f"the smoothing must be from 0 to 10 seconds, not {smoothing}")
        rows = [self._row_type("component", name, None, None) for name in components]
        sent = self._row_type("command", input, None, None)

        def keep_first(error: BaseException) -> None:
            self._raised = self._raised or error

        self._library.check(self._library.tw_predict(self._handle, None))
        self._callback = callback_for(
            functools.partial(run_step, predictor, rows, sent), keep_first
        )
        layouts = (ctypes.pointer(row.layout) for row in rows)
        prediction = _native.Prediction(
            ctypes.sizeof(_native.Prediction),
            c_text(input),
            ctypes.pointer(sent.layout),
            (ctypes.c_char_p * len(rows))(*map(c_text, components)),
            (ctypes.POINTER(_native.Layout) * len(rows))(*layouts),
            len(rows),
            self._callback,
            smoothing_seconds=smoothing or -1,
        )
        self._end_move(self._library.tw_predict(self._handle, ctypes.byref(prediction)))

    def set_token(self, token: str) -> None:
        """Replaces the token for later reconnections."""
        self._library.check(self._library.tw_set_token(self._handle, c_text(token)))

    def disconnect(self) -> None:
        """Closes without leaving, so the room keeps the player for its grace period."""
        self._library.check(self._library.tw_disconnect(self._handle))


def connect(
    address: str,
    name: str | None = None,
    *,
    join: Any = None,
    watch: Iterable[str] = (),
    token: str | None = None,
    secret: str | None = None,
    ca: str | os.PathLike[str] | None = None,
    build: str | None = None,
    record: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    reconnect_for: float = 30,
    outlast_restarts: bool = True,
    timeout: float = 10,
    memory_limit: int = 0,
) -> Client:
    """Joins as a player, or without a name as a spectator, and waits for the first tick.

    The address is host:port, or a tcp, tls, udp, quic, ws or wss URL, with an optional /room.
    `watch` is as `Mirror.watch`, from that tick on. The rest is as tickwire::ClientOptions, with
    times in seconds. Raises Error if the server cannot be reached, or refuses.
    """
    library, writer, handle = client_library(), ValueWriter(), ctypes.c_void_p()
    options = _native.Options(
        ctypes.sizeof(_native.Options),
        *map(c_text, (name, token, secret, ca, build)),
        join=None if join is None else writer.write(join),
        record=c_text(record),
        overwrite=bool(overwrite),
        close_on_restart=not outlast_restarts,
        reconnect_for_seconds=reconnect_for or -1,
        timeout_seconds=timeout,
        memory_limit=c_whole(memory_limit, "memory_limit"),
    )
    library.check(library.tw_connect(c_text(address), ctypes.byref(options), ctypes.byref(handle)))
    client = Client(library, handle, {})
    if reason := client._start(watch):
        raise Error(f"{address}: {reason}")
    return client
