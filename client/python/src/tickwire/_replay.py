"""The mirror of a recording in a file."""

import ctypes
import os
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tickwire import _native
from tickwire._mirror import Mirror
from tickwire._native import Error, c_text, c_whole, client_library


class Series(NamedTuple):
    """Three arrays of the same length, with a row for each entity in each tick."""

    ticks: NDArray[np.uint64]
    ids: NDArray[np.uint64]
    values: NDArray[Any]

    def of(self, entity: int) -> "Series":
        """The rows of one entity."""
        rows = self.ids == np.uint64(entity)
        return Series(self.ticks[rows], self.ids[rows], self.values[rows])


class Replay(Mirror):
    """It is played in real time by `poll`, and as fast as it can be read by `step` and `ticks`."""

    def advance(self, seconds: float) -> bool:
        """Like `poll`, by the caller's own clock."""
        self._notices.clear()
        return self._end_move(self._library.tw_advance(self._handle, seconds)) != _native.ENDED

    def series(
        self,
        component: str,
        fields: Sequence[str] | None = None,
        *,
        dtype: DTypeLike = None,
        first: int = 0,
        last: int | None = None,
        every: int = 1,
    ) -> Series:
        """A column, as `column` gives it, over the ticks from `first` to `last`.

        With `every`, it keeps only one in so many of them. It moves the replay to their end.
        """
        if every < 1:
            raise ValueError(f"every must be 1 or more, not {every}")
        self.seek(first)
        none = self.column(component, fields, dtype=dtype)
        parts = [Series(none.ids[:0], none.ids[:0], none.values[:0])]
        wanted = (tick for tick in self.ticks() if tick >= first)
        for position, tick in enumerate(wanted):
            if position % every == 0 and (last is None or tick <= last):
                ids, values = self.column(component, fields, dtype=dtype)
                parts.append(Series(np.full(len(ids), tick, np.uint64), ids, values))
            if last is not None and tick >= last:
                break
        return Series._make(np.concatenate(arrays) for arrays in zip(*parts, strict=True))


def open_replay(
    file: str | os.PathLike[str],
    player: str | None = None,
    *,
    watch: Iterable[str] = (),
    memory_limit: int = 0,
) -> Replay:
    """Opens it at its first tick. With a `player`, it shows only what that one was sent.

    `watch` is as `Mirror.watch`, from that tick on. Raises Error if the file is no recording, or
    lacks the player.
    """
    library, handle = client_library(), ctypes.c_void_p()
    limit = c_whole(memory_limit, "memory_limit")
    options = _native.Options(ctypes.sizeof(_native.Options), c_text(player), memory_limit=limit)
    library.check(library.tw_open_replay(c_text(file), ctypes.byref(options), ctypes.byref(handle)))
    replay = Replay(library, handle, {})
    if reason := replay._start(watch):
        raise Error(f"{os.fspath(file)}: {reason}")
    return replay
