"""The mirror of a live room."""

import ctypes
import functools
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from tickwire import _native
from tickwire._column import ColumnReader
from tickwire._mirror import Mirror, RowTypes, entity_id
from tickwire._native import Error, Library, c_text, c_whole, client_library
from tickwire._predictor import predictor_for
from tickwire._values import ValueWriter

# Does to a component's record what the room's rules do for a command's record.
Step = Callable[[Any, Any], object]

command_name = functools.lru_cache(maxsize=256)(c_text)


class Client(Mirror):
    """It reconnects and sends heartbeats in the background, but changes only as it is polled."""

    def __init__(self, library: Library, handle: ctypes.c_void_p, row_types: RowTypes) -> None:
        super().__init__(library, handle, row_types)
        self._number = ctypes.c_uint64()
        self._number_address = ctypes.addressof(self._number)
        self._callbacks: list[object] = []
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
    def corrections(self) -> int:
        """How often the room's state has changed a prediction."""
        return int(self._info().corrections)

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

    def predict(self, component: str, steps: Mapping[str, Step]) -> "Prediction":
        """Predicts a component of the player's own entity, with a step for each command named.

        A step runs when its command or input is sent, and again after each tick until that is
        acknowledged. It must change only the record that it is given, and cannot use the client.
        """
        row = self._row_type("component", component, None, None)
        reader = ColumnReader(self._library, self._handle, component, row, False)
        for command, step in steps.items():
            self._add_step(reader, command, step)
        return Prediction(self, reader)

    def set_token(self, token: str) -> None:
        """Replaces the token for later reconnections."""
        self._library.check(self._library.tw_set_token(self._handle, c_text(token)))

    def disconnect(self) -> None:
        """Closes without leaving, so the room keeps the player for its grace period."""
        self._library.check(self._library.tw_disconnect(self._handle))

    def _add_step(self, reader: ColumnReader, command: str, step: Step) -> None:
        sent = self._row_type("command", command, None, None)

        # The step gets copies, since it might keep them.
        def run(row_address: int, command_address: int) -> None:
            row = reader.row.copy_at(row_address)
            step(row[()], sent.copy_at(command_address)[()])
            ctypes.memmove(row_address, row.tobytes(), row.nbytes)

        def keep_first(error: BaseException) -> None:
            self._raised = self._raised or error

        self._callbacks.append(callback := predictor_for(run, keep_first))
        layout = ctypes.byref(sent.layout)
        self._library.check(
            self._library.tw_column_predict(reader.handle, c_text(command), layout, callback, None)
        )


class Prediction:
    """A component as it will be once the room has applied the commands that are on their way."""

    def __init__(self, client: Client, reader: ColumnReader) -> None:
        self._client = client
        self._reader = reader

    @property
    def value(self) -> np.void | None:
        """A record, or None while the mirror lacks the player's entity or its component."""
        return self._reader.get(entity_id(self._client.entity))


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
        reconnect_seconds=reconnect_for or -1,
        timeout_seconds=timeout,
        memory_limit=c_whole(memory_limit, "memory_limit"),
    )
    library.check(library.tw_connect(c_text(address), ctypes.byref(options), ctypes.byref(handle)))
    client = Client(library, handle, {})
    if reason := client._start(watch):
        raise Error(f"{address}: {reason}")
    return client
