"""A component of many entities, as NumPy arrays."""

import ctypes
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tickwire import _native
from tickwire._native import Error, Library, c_text

# In the order of TW_AS_BOOL and the rest, which begin at 1.
_STORAGE = list(map(np.dtype, ("?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8")))
_DTYPES = {"float": "float32", "double": "float64", "EntityId": "uint64", "enum": "int64"}
IDS = np.dtype(np.uint64)
# The first byte of an array that is not empty. It is far quicker than `array.ctypes`.
first_byte: Any = ctypes.c_char.from_buffer


class Column(NamedTuple):
    """Two arrays of the same length, which are the caller's own. The order means nothing."""

    ids: NDArray[np.uint64]
    values: NDArray[Any]


class RowType:
    """How the numbers of one of the game's types lie in an array."""

    def __init__(
        self, numbers: dict[str, str], fields: Sequence[str] | None, dtype: DTypeLike
    ) -> None:
        """`numbers` has their types by their paths. With a `dtype`, a row is a vector."""
        if isinstance(fields, str):
            raise TypeError(f"the fields are a list of names, such as [{fields!r}]")
        names = list(numbers if fields is None else fields)
        # The library knows former names too, and explains a wrong one.
        kinds = [numbers.get(name, "double") for name in names]
        types = [np.dtype(_DTYPES.get(kind, kind) if dtype is None else dtype) for kind in kinds]
        if unusable := [each for each in types if each not in _STORAGE]:
            raise TypeError(f"a column cannot hold {unusable[0]}")
        record = np.dtype(list(zip(names, types, strict=True)))
        self.dtype: np.dtype[Any] = record if dtype is None else np.dtype((dtype, (len(names),)))

        places: Any = record.fields
        self._fields = (_native.Field * len(names))()
        for field, name, kind in zip(self._fields, names, types, strict=True):
            field.name, field.type = c_text(name), _STORAGE.index(kind) + 1
            field.offset = places[name][1]
        sizes = ctypes.sizeof(_native.Layout), record.itemsize
        self.layout = _native.Layout(*sizes, self._fields, len(names), ctypes.sizeof(_native.Field))

    def copy_at(self, address: int) -> NDArray[Any]:
        """A copy of one row in the library's memory, as an array without dimensions."""
        return np.ndarray((), self.dtype, bytearray(ctypes.string_at(address, self.dtype.itemsize)))


def numbers_of(schema: dict[str, Any], kind: str, name: str) -> dict[str, str]:
    """The types of a component's or a command's numbers, by their paths."""
    types = [each for each in schema["types"] if each["kind"] == kind]
    named = [each for each in types if each["name"] == name]
    for each in named or [each for each in types if name in each["former_names"]]:
        return {number["name"]: number["type"] for number in each["numbers"]}
    raise Error(f'unknown {kind} "{name}" (known: {", ".join(each["name"] for each in types)})')


class ColumnReader:
    """A tw_column. It lasts as long as its mirror."""

    def __init__(
        self, library: Library, mirror: ctypes.c_void_p, component: str, row: RowType, smooth: bool
    ) -> None:
        self.row = row
        self.handle = ctypes.c_void_p()
        self._library = library
        self._count = ctypes.c_size_t()
        self._count_address = ctypes.addressof(self._count)
        layout, flags = ctypes.byref(row.layout), _native.SMOOTH if smooth else 0
        opened = ctypes.byref(self.handle)
        library.check(library.tw_column_open(mirror, c_text(component), layout, flags, opened))

    def read(self) -> Column:
        # It mostly has as many rows as it had before, and then one call is enough.
        while True:
            room = self._count.value
            ids, values = np.empty(room, IDS), np.empty(room, self.row.dtype)
            status = self._library.tw_column_read(
                self.handle,
                ctypes.addressof(first_byte(ids)) if room else None,
                ctypes.addressof(first_byte(values)) if values.nbytes else None,
                room,
                self._count_address,
            )
            if status < 0 and status != _native.TOO_SMALL:
                self._library.check(status)
            if (count := self._count.value) <= room:
                return Column(ids, values) if count == room else Column(ids[:count], values[:count])
