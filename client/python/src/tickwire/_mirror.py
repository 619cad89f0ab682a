"""What a client and a replay share."""

import ctypes
import itertools
import math
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any, Literal, NamedTuple, Self

from numpy.typing import DTypeLike

from tickwire import _native
from tickwire._column import Column, ColumnReader, RowType, numbers_of
from tickwire._native import Error, Library, c_text, c_whole, close_handle
from tickwire._values import Key, ValueWriter, as_key, read_value

GLOBAL = 1 << 32
"""The entity that holds a game's variables."""

State = Literal["connecting", "connected", "reconnecting", "closed"]
# By component, fields and dtype.
RowTypes = dict[tuple[Any, ...], RowType]

_STATES: tuple[State, ...] = ("connecting", "connected", "reconnecting", "closed")
_CLOSE_CODES = (
    "finished stopped restarting failed refused protocol idle expired replaced kicked left busy"
)
_CLOSE_NAMES = {-1: "unreachable"} | dict(enumerate(_CLOSE_CODES.split(), 1))
_NOTICE_KINDS = (
    "created destroyed out_of_view set unset tagged untagged related unrelated event rejected "
    "skipped rolled_back desynced"
)
_NOTICE_NAMES = dict(enumerate(_NOTICE_KINDS.split(), 1))
_KEYED_NOTICES = ("tagged", "untagged", "related", "unrelated")
# Python handles a signal only between two calls of the library.
_LONGEST_CALL_SECONDS = 0.05


class CloseReason(NamedTuple):
    """`code` is a name such as "finished" or "unreachable". The rest is as in C++."""

    code: str
    text: str
    cause: str


class Notice(NamedTuple):
    """One thing that happened. What does not apply to its kind is None."""

    kind: str
    tick: int
    entity: int | None
    target: int | None
    name: str | None
    value: Any


class Mirror:
    """A read-only copy of a room, which only ever shows whole ticks.

    Use it from one thread at a time. A component is named by its type, such as "Health", or by its
    type and name, such as "int:hp".
    """

    def __init__(self, library: Library, handle: ctypes.c_void_p, row_types: RowTypes) -> None:
        self._library = library
        self._pointer = handle
        weakref.finalize(self, close_handle, library.tw_close, handle)
        self._row_types = row_types
        self._readers: dict[tuple[Any, ...], ColumnReader] = {}
        self._writer = ValueWriter()
        self._notices: list[Notice] = []
        self._present_names: dict[tuple[str, str], str] = {}
        self._raised: BaseException | None = None
        self._last_info = _native.Info(ctypes.sizeof(_native.Info))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Leaves the room, or closes the file. It cannot be read after this."""
        self._library.check(close_handle(self._library.tw_close, self._pointer))

    @property
    def state(self) -> State:
        """A recording is "closed" while it is at its end."""
        position: int = self._info().state
        return _STATES[position]

    @property
    def close_reason(self) -> CloseReason | None:
        """None until it has ended, and for a recording that was cut short."""
        info = self._info()
        code = _CLOSE_NAMES.get(info.close_code, str(info.close_code))
        texts = (text.decode(errors="replace") for text in (info.close_text, info.close_cause))
        return CloseReason(code, *texts) if info.close_code else None

    @property
    def tick(self) -> int:
        return int(self._info().tick)

    @property
    def tick_rate(self) -> float:
        return float(self._info().tick_rate)

    @property
    def stride(self) -> int:
        """How many ticks the last delta covered. It is 1 unless the room thins them."""
        return int(self._info().stride)

    @property
    def render_time(self) -> float:
        """The time, in ticks, that smooth columns show."""
        return float(self._info().render_time)

    @property
    def player(self) -> int | None:
        """The player's number. A spectator has none."""
        return self._info().player or None

    @property
    def entity(self) -> int | None:
        """The player's own entity, while the mirror has it."""
        return self._info().entity or None

    @property
    def room_name(self) -> str:
        return str(self._info().room_name, errors="replace")

    @property
    def recorded_ticks(self) -> tuple[int, int]:
        """The ends of a recording, in a file or on a server. Both are 0 for a live room."""
        info = self._info()
        return info.first_tick, info.last_tick

    @property
    def problems(self) -> list[str]:
        """Each damaged stretch of a file, or why a client's recording has stopped."""
        return str(self._info().problems, errors="replace").splitlines()

    def poll(self) -> bool:
        """Applies the ticks that are due. It never blocks, and returns False once it has ended."""
        return self.wait(0)

    def wait(self, timeout: float | None = None) -> bool:
        """Like `poll`, but first waits for a tick: up to `timeout` seconds, or without end."""
        self._notices.clear()
        return self._move(self._library.tw_poll, timeout) != _native.ENDED

    def step(self, timeout: float | None = None) -> bool:
        """Applies the next tick alone. Returns False at the end, or after the timeout."""
        self._notices.clear()
        return self._move(self._library.tw_step, timeout) == _native.OK

    def ticks(self) -> Iterator[int]:
        """Yields the present tick, and then steps to each next one until the end."""
        yield self.tick
        while self.step():
            yield self.tick

    def wait_until(self, condition: Callable[[], object], timeout: float = 10) -> None:
        """Steps until the condition holds. The notices are then those of all its ticks.

        Raises TimeoutError, or Error if the mirror ends first.
        """
        deadline = time.monotonic() + timeout
        self._take_notices()
        earlier = len(self._notices)
        while not condition():
            left = deadline - time.monotonic()
            if left <= 0:
                raise TimeoutError(f"the condition did not hold within {timeout} seconds")
            self._take_notices()
            del self._notices[:earlier]
            earlier = 0
            if self._move(self._library.tw_step, left) == _native.ENDED:
                raise Error(f"it ended before the condition held: {self._ending()}")

    def seek(self, tick: int) -> None:
        """Like `pause` and `set_speed`, it steers a recording. A live room ignores it."""
        self._notices.clear()
        self._end_move(self._library.tw_seek(self._handle, c_whole(tick, "a tick")))

    def pause(self, paused: bool = True) -> None:
        self._library.check(self._library.tw_pause(self._handle, bool(paused)))

    def set_speed(self, speed: float) -> None:
        self._library.check(self._library.tw_set_speed(self._handle, speed))

    def schema(self) -> dict[str, Any]:
        """The game's types, as tw_schema gives them."""
        schema: dict[str, Any] = self._read(self._library.tw_schema)
        return schema

    def entities(self, tag: Key | None = None) -> list[int]:
        """All of them, or those that have or inherit the tag."""
        return self._list(
            self._library.tw_entities, None if tag is None else self._writer.write(tag)
        )

    def find(self, uid: Key) -> int | None:
        found = ctypes.c_uint64()
        key = self._writer.write(uid)
        self._library.check(self._library.tw_find(self._handle, key, ctypes.byref(found)))
        return found.value or None

    def get(self, entity: int | None, component: str) -> Any:
        """A component that the entity has or inherits, or else None."""
        return self._read(self._library.tw_get, entity_id(entity), c_text(component))

    def has_tag(self, entity: int | None, tag: Key) -> bool:
        status = self._library.tw_has_tag(self._handle, entity_id(entity), self._writer.write(tag))
        return self._library.check(status) == _native.OK

    def targets(self, entity: int | None, relation: Key) -> list[int]:
        """Those of the entity's relations with this tag, and of the relations that it inherits."""
        return self._list(self._library.tw_targets, entity_id(entity), self._writer.write(relation))

    def describe(self, entity: int | None) -> dict[str, Any] | None:
        """What the entity itself holds: "id", "uid", "tags", "components" and "relations"."""
        held: dict[str, Any] | None = self._read(self._library.tw_describe, entity_id(entity))
        if held is not None:
            held["uid"], held["tags"] = as_key(held["uid"]), list(as_key(held["tags"]))
            for relation in held["relations"]:
                if "tag" in relation:
                    relation["tag"] = as_key(relation["tag"])
        return held

    def column(
        self,
        component: str,
        fields: Sequence[str] | None = None,
        *,
        dtype: DTypeLike = None,
        smooth: bool = False,
    ) -> Column:
        """The numbers of a component, for all the entities that have or inherit it.

        The values are records, with all its numbers or with the `fields` named, such as "at.x".
        With a `dtype` they are a matrix of that type instead. A smooth column shows what to
        draw: it follows the prediction, and glides from the tick after it was first asked for.
        """
        return self._reader(component, fields, dtype, smooth).read()

    def watch(self, component_type: str) -> None:
        """From now on, the notices have each change of all components of this type."""
        self._library.check(self._library.tw_watch(self._handle, c_text(component_type)))

    def notices(self) -> list[Notice]:
        """What happened, in order, in the last call that can apply ticks."""
        self._take_notices()
        return list(self._notices)

    def events(self, name: str) -> list[Any]:
        """The values of the events of this type among those notices."""
        self._row_type("event", name, None, None)
        events = [each for each in self.notices() if each.kind == "event"]
        present = self._present_names.get(("event", name), name)
        return [each.value for each in events if each.name == present]

    @property
    def _handle(self) -> ctypes.c_void_p:
        if not self._pointer:
            raise Error("the mirror has been closed")
        return self._pointer

    def _start(self, watch: Iterable[str]) -> str | None:
        """Applies the first tick. If none comes it closes, and returns why."""
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            for component_type in [watch] if isinstance(watch, str) else watch:
                self.watch(component_type)
            if not self.step():
                return self._ending()
            on_failure.pop_all()
        return None

    def _info(self) -> _native.Info:
        self._library.check(self._library.tw_get_info(self._handle, ctypes.byref(self._last_info)))
        return self._last_info

    def _take_notices(self) -> None:
        """The library drops them at its next poll."""
        taken = _native.Notice(ctypes.sizeof(_native.Notice))
        while (
            self._library.check(self._library.tw_next(self._handle, ctypes.byref(taken)))
            == _native.OK
        ):
            kind, value = _NOTICE_NAMES.get(taken.kind, ""), read_value(taken.value)
            name = taken.name and taken.name.decode(errors="surrogateescape")
            if taken.former_names:
                for former in itertools.takewhile(bool, taken.former_names):
                    self._present_names[kind, former.decode(errors="surrogateescape")] = name
            value = as_key(value) if kind in _KEYED_NOTICES else value
            self._notices.append(
                Notice(kind, taken.tick, taken.entity or None, taken.target or None, name, value)
            )

    def _ending(self) -> str | None:
        if self.state != "closed":
            return None
        reason = self.close_reason
        return (reason.text or reason.code) if reason else "the recording is cut short"

    def _reader(
        self, component: str, fields: Sequence[str] | None, dtype: DTypeLike, smooth: bool
    ) -> ColumnReader:
        key = (component, None if fields is None else tuple(fields), dtype, smooth)
        reader = self._readers.get(key)
        if reader is None or not self._pointer:
            row = self._row_type("component", component, fields, dtype)
            reader = self._readers[key] = ColumnReader(
                self._library, self._handle, component, row, smooth
            )
        return reader

    def _row_type(
        self, kind: str, label: str, fields: Sequence[str] | None, dtype: DTypeLike
    ) -> RowType:
        name = label.partition(":")[0]
        key = (kind, name, fields if fields is None else tuple(fields), dtype)
        if key not in self._row_types:
            self._row_types[key] = RowType(numbers_of(self.schema(), kind, name), fields, dtype)
        return self._row_types[key]

    def _read(self, function: Callable[..., int], *arguments: object) -> Any:
        value = ctypes.c_void_p()
        self._library.check(function(self._handle, *arguments, ctypes.byref(value)))
        return read_value(value.value)

    def _list(self, function: Callable[..., int], *arguments: object) -> list[int]:
        count = ctypes.c_size_t()
        self._library.check(function(self._handle, *arguments, None, 0, ctypes.byref(count)))
        ids = (ctypes.c_uint64 * count.value)()
        self._library.check(function(self._handle, *arguments, ids, len(ids), ctypes.byref(count)))
        return list(ids)

    def _move(self, function: Callable[..., int], timeout: float | None) -> int:
        left = math.inf if timeout is None else timeout
        start = time.monotonic()
        status = function(self._handle, min(left, _LONGEST_CALL_SECONDS))
        while status == _native.NONE and (rest := left - (time.monotonic() - start)) > 0:
            self._reraise()
            self._take_notices()
            status = function(self._handle, min(rest, _LONGEST_CALL_SECONDS))
        return self._end_move(status) if status < 0 or self._raised else status

    def _end_move(self, status: int) -> int:
        self._library.check(status)
        self._reraise()
        return status

    def _reraise(self) -> None:
        """For what a predictor has raised, which could not pass through the library."""
        raised, self._raised = self._raised, None
        if raised is not None:
            raise raised


def entity_id(entity: int | None) -> int:
    """None, as `Mirror.entity` can be, names no entity."""
    return 0 if entity is None else c_whole(entity, "an entity")
