"""Several clients of a game, as one array."""

import ctypes
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from tickwire._client import Client, command_name
from tickwire._column import IDS, Column, ColumnReader
from tickwire._native import Error, Library


class PaddedReader:
    """Reads a column of each client into arrays of its own, so that the call can be prepared."""

    def __init__(self, library: Library, readers: list[ColumnReader], most: int) -> None:
        self.most = most
        self.ids = np.empty((len(readers), most), IDS)
        self.values = np.empty((len(readers), most), readers[0].row.dtype)
        if not self.values.nbytes:
            raise ValueError("agents need a column with numbers, and room for a row")
        self.read = library.prepare(
            "tw_game_read",
            (ctypes.c_void_p * len(readers))(*(reader.handle for reader in readers)),
            ctypes.c_size_t(len(readers)),
            ctypes.c_void_p(self.ids.ctypes.data),
            ctypes.c_void_p(self.values.ctypes.data),
            ctypes.c_size_t(most),
        )


class Agents:
    """Sends and reads for several clients of a Game at once, in arrays of fixed shapes."""

    def __init__(self, clients: Iterable[Client]) -> None:
        self.clients = tuple(clients)
        libraries = {client._library for client in self.clients}
        if len(libraries) != 1 or not hasattr(self.clients[0]._library, "tw_game_send"):
            raise ValueError("agents are one or more clients of the same Game")
        if len(set(self.clients)) != len(self.clients):
            raise ValueError("a client is among the agents twice")
        self._library = libraries.pop()
        self._count = len(self.clients)
        self._pointers = [each._handle for each in self.clients]
        # If any is of a room that has ended, this one is.
        self._oldest = max(self.clients, key=lambda each: each._is_left_over)
        mirrors = (ctypes.c_void_p * self._count)(*self._pointers)
        self._send = self._library.prepare("tw_game_send", mirrors, ctypes.c_size_t(self._count))
        self._columns: dict[tuple[Any, ...], PaddedReader] = {}

    def send(self, command: str, rows: ArrayLike) -> None:
        """Has each client send a command. Its row has all the command's numbers, in order."""
        matrix = np.ascontiguousarray(rows, np.float64)
        if matrix.ndim != 2 or len(matrix) != self._count:
            raise ValueError(
                f"expected {self._count} rows of numbers, got the shape {matrix.shape}"
            )
        self._require_open()
        width = ctypes.c_size_t(matrix.shape[1])
        if status := self._send(command_name(command), matrix.tobytes(), width):
            self._library.check(status)
        for client in self.clients:
            if client._raised:
                client._reraise()

    def column(
        self,
        component: str,
        fields: Sequence[str] | None = None,
        *,
        most: int,
        dtype: DTypeLike = np.float32,
    ) -> Column:
        """What each client has of a column: ids[client, row], and values[client, row, number].

        Row 0 is the client's own entity, and the rest are in no order. A row without an entity has
        the id 0 and zeros. Raises Error if a client has more than `most` rows.
        """
        self._require_open()
        key = (component, None if fields is None else tuple(fields), dtype)
        reader = self._columns.get(key)
        if reader is None or reader.most != most:
            readers = [each._reader(component, fields, dtype, False) for each in self.clients]
            reader = self._columns[key] = PaddedReader(self._library, readers, most)
        if status := reader.read():
            self._library.check(status)
        return Column(reader.ids.copy(), reader.values.copy())

    def _require_open(self) -> None:
        if self._oldest._is_left_over:
            raise Error("the agents' game has been reset or closed; join again")
        if not all(self._pointers):
            raise Error("one of the agents' clients has been closed")
