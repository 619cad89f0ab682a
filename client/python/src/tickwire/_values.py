"""Turns the library's values into Python's, and back."""

import ctypes
import enum
import struct
from collections.abc import Mapping, Sequence, Set
from typing import Any

import numpy as np

from tickwire._native import Value, c_text

# A uid, a tag or a relation's tag.
Key = str | int | tuple["Key", ...]

_NULL, _BOOL, _INT, _UINT, _ENTITY, _ENUM, _REAL, _TEXT, _LIST, _STRUCT, _MAP = range(11)
_NODE = struct.Struct("@iIPPqdPP")
_DEEPEST_VALUE = 300


def read_value(address: int | None) -> Any:
    return _read(Value.from_address(address)) if address else None


def as_key(value: Any) -> Any:
    """A key that was read as a list is a tuple."""
    return tuple(map(as_key, value)) if isinstance(value, list) else value


def _read(node: Value) -> Any:
    kind = node.kind
    if kind == _REAL:
        return node.real
    if kind == _INT:
        return node.integer
    if kind >= _LIST:
        items = (Value * node.count).from_address(node.items) if node.count else ()
        if kind == _STRUCT:
            return {item.name.decode(errors="surrogateescape"): _read(item) for item in items}
        return [_read(item) for item in items] if kind == _LIST else dict(map(_read, items))
    if kind == _TEXT:
        return ctypes.string_at(node.text, node.count).decode(errors="surrogateescape")
    if kind == _ENUM:
        return ctypes.string_at(node.text).decode() if node.text else node.integer
    if kind == _BOOL:
        return bool(node.integer)
    return None if kind == _NULL else node.integer % 2**64


class ValueWriter:
    """Lays values out for the library. Each lasts until the next is written."""

    def __init__(self) -> None:
        self._blocks: list[ctypes.Array[ctypes.c_char]] = []
        self._add_block(512)
        # Field names repeat in every command, so they are encoded once.
        self._names: dict[str, int] = {}
        self._kept_names: list[ctypes.Array[ctypes.c_char]] = []

    def write(self, value: Any) -> int:
        """Returns its address."""
        del self._blocks[:-1]
        self._used = _NODE.size
        if len(self._names) > 1000:
            self._names.clear()
            self._kept_names.clear()
        root = self._address
        self._write(value, 0, self._block, 0, 0)
        return root

    def _add_block(self, size: int) -> None:
        self._block = ctypes.create_string_buffer(size)
        self._blocks.append(self._block)
        self._address = ctypes.addressof(self._block)
        self._size = size
        self._used = 0

    def _take(self, size: int) -> int:
        """Returns an offset in the block that is then the present one."""
        if self._used + size > self._size:
            self._add_block(2 * (self._size + size))
        self._used += size
        return self._used - size

    def _keep_name(self, name: str) -> int:
        self._kept_names.append(ctypes.create_string_buffer(c_text(name) or b""))
        address = self._names[name] = ctypes.addressof(self._kept_names[-1])
        return address

    def _write(self, value: Any, name: int, block: Any, offset: int, depth: int) -> None:
        kind = type(value)
        if kind is float:
            _NODE.pack_into(block, offset, _REAL, 0, name, 0, 0, value, 0, 0)
        elif kind is dict:
            self._write_dict(value, name, block, offset, depth)
        elif kind is bool:
            _NODE.pack_into(block, offset, _BOOL, 0, name, 0, value, 0, 0, 0)
        elif kind is int:
            if not -(2**63) <= value < 2**64:
                raise OverflowError(f"{value} does not fit in 64 bits")
            number = (_INT, value) if value < 2**63 else (_UINT, value - 2**64)
            _NODE.pack_into(block, offset, number[0], 0, name, 0, number[1], 0, 0, 0)
        elif kind is bytes:
            start = self._take(len(value) // 8 * 8 + 8)
            struct.pack_into(f"{len(value) + 1}s", self._block, start, value)
            text = self._address + start
            _NODE.pack_into(block, offset, _TEXT, len(value), name, 0, 0, 0, text, 0)
        elif kind is list:
            at, items = self._take_items(len(value), depth), self._block
            _NODE.pack_into(block, offset, _LIST, len(value), name, 0, 0, 0, 0, self._address + at)
            for position, item in enumerate(value):
                self._write(item, 0, items, at + position * _NODE.size, depth + 1)
        elif value is None:
            _NODE.pack_into(block, offset, _NULL, 0, name, 0, 0, 0, 0, 0)
        else:
            self._write(_plain(value), name, block, offset, depth)

    def _write_dict(
        self, value: dict[Any, Any], name: int, block: Any, offset: int, depth: int
    ) -> None:
        at, items = self._take_items(len(value), depth), self._block
        _NODE.pack_into(block, offset, _STRUCT, len(value), name, 0, 0, 0, 0, self._address + at)
        for key, item in value.items():
            field = self._names.get(key)
            if field is None:
                if not isinstance(key, str) or "\0" in key:
                    return self._write(list(value.items()), name, block, offset, depth)
                field = self._keep_name(key)
            self._write(item, field, items, at, depth + 1)
            at += _NODE.size

    def _take_items(self, count: int, depth: int) -> int:
        if depth == _DEEPEST_VALUE:
            raise ValueError("the value is nested too deeply, or contains itself")
        return self._take(count * _NODE.size)


def _plain(value: Any) -> Any:
    """The same value as one of the types that the writer knows."""
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, str):
        return value.encode(errors="surrogateescape")
    if isinstance(value, np.void) and value.dtype.names:
        return {name: value[name] for name in value.dtype.names}
    if isinstance(value, np.ndarray):
        return list(value) if value.ndim else value[()]
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, int | np.integer):
        return int(value)
    if isinstance(value, float | np.floating):
        return float(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence | Set):
        return list(value)
    raise TypeError(f"a {type(value).__name__} cannot be part of a value; use a dict")
