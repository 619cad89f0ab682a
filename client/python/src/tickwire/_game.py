"""A game that runs in this process."""

import ctypes
import os
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from tickwire import _native
from tickwire._client import Client
from tickwire._mirror import RowTypes, entity_id
from tickwire._native import Error, Library, c_text, c_whole, close_handle
from tickwire._values import ValueWriter, read_value

Settings = Mapping[str, str | float | bool]


class Game:
    """A room and its clients, on virtual time, through the real replication code.

    The same calls always give the same result. Use it and its clients from one thread at a time.
    """

    def __init__(
        self,
        module: str | os.PathLike[str],
        seed: int = 1,
        *,
        settings: Settings | None = None,
        tick_rate: float = 60,
        scene: str | os.PathLike[str] | None = None,
        record: str | os.PathLike[str] | None = None,
        overwrite: bool = False,
    ) -> None:
        """Loads a module of CMake's tickwire_game_module(), and starts a room as `reset` does."""
        self._library = Library(Path(module).absolute(), is_game=True)
        self._tick = self._library.prepare("tw_game_tick")
        self._settings = dict(settings or {})
        self._tick_rate = tick_rate
        self._scene = scene
        self._writer = ValueWriter()
        self._row_types: RowTypes = {}
        self._clients: list[Client] = []
        self._pointer = ctypes.c_void_p()
        self._finalizer: weakref.finalize | None = None
        self._record: bytes | None = None
        self.reset(seed, record=record, overwrite=overwrite)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def reset(
        self,
        seed: int = 1,
        *,
        record: str | os.PathLike[str] | None = None,
        overwrite: bool = False,
    ) -> None:
        """Ends the room, and starts a fresh one at its first tick, with no players.

        With `record`, the new room is recorded in that file.
        """
        options = _native.GameOptions(
            ctypes.sizeof(_native.GameOptions),
            c_whole(seed, "the seed"),
            self._tick_rate,
            self._writer.write(self._settings),
            c_text(self._scene),
            c_text(record),
            bool(overwrite),
        )
        # If the new room is refused the old one goes on, unless that had to give up its file.
        if overwrite and record is not None and options.record == self._record:
            self.close()
        handle = ctypes.c_void_p()
        self._library.check(self._library.tw_game_open(ctypes.byref(options), ctypes.byref(handle)))
        finalizer = weakref.finalize(self, close_handle, self._library.tw_game_close, handle)
        try:
            self.close()
        except Error:
            finalizer()
            raise
        self._pointer, self._record, self._finalizer = handle, options.record, finalizer

    def close(self) -> None:
        """Stops the room, and finishes its recording. Its clients keep their last tick."""
        status = close_handle(self._library.tw_game_close, self._pointer)
        if not self._pointer:
            for client in self._clients:
                client._is_left_over = True
            self._clients = []
            if self._finalizer is not None:
                self._finalizer.detach()
        self._library.check(status)

    def join(
        self,
        name: str | None,
        join: Any = None,
        *,
        latency: float = 0,
        jitter: float = 0,
        loss: float = 0,
        transport: Literal["tcp", "quic"] = "tcp",
    ) -> Client:
        """Adds a player, and ticks until it is in: once, without latency.

        `join` is what the game's on_join receives. The latency and the jitter are seconds each way,
        and the loss is a share of packets. Raises Error if the game refuses.
        """
        if name == "":
            raise ValueError("a player needs a name; spectate() adds a spectator")
        if transport not in ("tcp", "quic"):
            raise ValueError(f'the transport is "tcp" or "quic", not {transport!r}')
        options = _native.Options(ctypes.sizeof(_native.Options), c_text(name))
        options.join = None if join is None else self._writer.write(join)
        network = _native.Network(ctypes.sizeof(_native.Network), latency, jitter, loss)
        network.quic = transport == "quic"
        handle = ctypes.c_void_p()
        given = map(ctypes.byref, (options, network, handle))
        for client in self._clients:
            client._notices.clear()
        self._library.check(self._library.tw_game_join(self._handle, *given))
        self._clients = [client for client in self._clients if client._pointer]
        self._clients.append(Client(self._library, handle, self._row_types))
        return self._clients[-1]

    def spectate(self) -> Client:
        """Adds a spectator, which sees all but the server-only parts. That takes no tick."""
        return self.join(None)

    def tick(self, count: int = 1) -> bool:
        """Ticks, and brings each client up to date. Returns False once the game is over.

        The clients' notices are then those of all these ticks. Raises Error if the game throws.
        """
        if count < 1:
            raise ValueError(f"the count of ticks must be 1 or more, not {count}")
        handle = self._handle
        for client in self._clients:
            client._notices.clear()
        for done in range(count):
            status = self._tick(handle, done > 0)
            for client in self._clients:
                if client._raised:
                    client._reraise()
            if status != _native.OK:
                self._library.check(status)
                return False
        return True

    @property
    def tick_number(self) -> int:
        number = ctypes.c_uint64()
        self._library.check(self._library.tw_game_tick_number(self._handle, ctypes.byref(number)))
        return number.value

    def get(self, entity: int | None, component: str) -> Any:
        """The room's own value, server-only or not, and unrounded. None if the entity has none."""
        value = ctypes.c_void_p()
        given = entity_id(entity), c_text(component), ctypes.byref(value)
        self._library.check(self._library.tw_game_get(self._handle, *given))
        return read_value(value.value)

    def set(self, entity: int | None, component: str, value: Any) -> None:
        """Sets a component in the room, for the clients to see in the next tick.

        Fields that are left out keep their values, or have their defaults if the component is new.
        """
        given = entity_id(entity), c_text(component), self._writer.write(value)
        self._library.check(self._library.tw_game_set(self._handle, *given))

    @property
    def _handle(self) -> ctypes.c_void_p:
        if not self._pointer:
            raise Error("the game has been closed; reset() starts a new room")
        return self._pointer
