"""A client that only reads frames, to count the ticks that a server delivers."""

import socket
from collections.abc import Iterator

from programs import BenchError

# Framed ClientMessages with a Hello of version 1; the player's name is "probe".
SPECTATOR_HELLO = b"\x04\x0a\x02\x08\x01"
PLAYER_HELLO = b"\x0d\x0a\x0b\x08\x01\x18\x01\x32\x05probe"
# The first byte of a ServerMessage that is a Tick or a Close, and of a Tick that has its number.
TICK, CLOSE, TICK_NUMBER = 0x0A, 0x1A, 0x08


def _varint(source: Iterator[int]) -> int:
    value = 0
    for place, byte in enumerate(source):
        value |= (byte & 0x7F) << (7 * place)
        if byte < 0x80:
            return value
    raise BenchError("the server closed the connection")


def tick_numbers(port: int, hello: bytes) -> Iterator[int]:
    """Joins a server on loopback, and yields the number of each tick as it begins to arrive."""
    with socket.create_connection(("127.0.0.1", port), timeout=60) as link:
        link.sendall(hello)
        with link.makefile("rb") as stream:
            single_bytes = (byte[0] for byte in iter(lambda: stream.read(1), b""))
            while True:
                frame = stream.read(_varint(single_bytes))
                message = iter(frame)
                kind = next(message, None)
                if kind == CLOSE:
                    raise BenchError(f"the server closed the connection: {frame!r}")
                if kind == TICK and _varint(message) > 0 and next(message) == TICK_NUMBER:
                    yield _varint(message)
