"""Clients with bad habits, for a server on loopback. Each repeats its own habit."""

import asyncio
import itertools
import random
import socket
import ssl
import struct
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

# Field numbers of session.proto.
HELLO, COMMAND, PING, RESYNC, LEAVE = 1, 2, 3, 5, 6
CREDENTIALS_TAG = 0x22

LONGEST_STALL = 40


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _varint(value >> 7)


def _field(number: int, value: bytes) -> bytes:
    return _varint(number << 3 | 2) + _varint(len(value)) + value


def _frame(number: int, value: bytes = b"") -> bytes:
    message = _field(number, value)
    return _varint(len(message)) + message


def _hello(token: bytes, player: bool, secret: bytes = b"") -> bytes:
    role = b"\x18\x01" if player else b""
    return _frame(HELLO, b"\x08\x01" + role + _field(9, secret) + _field(13, token))


PING_FLOOD = _frame(PING) * 50_000
COMMAND_FLOOD = b"".join(_frame(COMMAND, b"\x08" + _varint(n)) for n in range(1, 5000))


@dataclass(frozen=True)
class Target:
    port: int
    tls: ssl.SSLContext | None
    player_token: bytes
    spectator_token: bytes


@dataclass
class Visit:
    """One connection of a client, and the secret that the client keeps between them."""

    target: Target
    chance: random.Random
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    secret: bytes
    first: bool

    def play(self, secret: bytes = b"") -> None:
        self.writer.write(_hello(self.target.player_token, True, secret))

    def watch(self) -> None:
        self.writer.write(_hello(self.target.spectator_token, False))

    async def read_for(self, seconds: float) -> None:
        """Or until the server hangs up."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while await self.reader.read(1 << 20):
                    await asyncio.sleep(0.05)

    async def next_frame(self) -> bytes:
        length, place = 0, 0
        while (byte := (await self.reader.readexactly(1))[0]) >= 0x80:
            length, place = length | (byte & 0x7F) << place, place + 7
        return await self.reader.readexactly(length | byte << place)


async def sends_garbage(visit: Visit) -> None:
    visit.writer.write(visit.chance.randbytes(visit.chance.randint(1, 100_000)))
    await visit.read_for(2)


async def joins_and_sends_garbage(visit: Visit) -> None:
    visit.play()
    await visit.read_for(0.5)
    visit.writer.write(visit.chance.randbytes(visit.chance.randint(1, 100_000)))
    await visit.read_for(2)


async def announces_a_huge_frame(visit: Visit) -> None:
    if visit.chance.random() < 0.5:
        visit.play()
    visit.writer.write(_varint(1 << visit.chance.randint(21, 62)))
    await visit.read_for(2)


async def forges_a_token(visit: Visit) -> None:
    visit.writer.write(_hello(visit.target.player_token[:-4] + b"AAAA", True))
    await visit.read_for(2)


async def floods_pings(visit: Visit) -> None:
    visit.play()
    visit.writer.write(PING_FLOOD)
    await visit.read_for(5)


async def floods_commands(visit: Visit) -> None:
    visit.play()
    visit.writer.write(COMMAND_FLOOD)
    await visit.read_for(5)


async def keeps_asking_for_snapshots(visit: Visit) -> None:
    visit.play()
    for _ in range(200):
        visit.writer.write(_frame(RESYNC))
        await visit.read_for(0.1)


async def dribbles_its_hello(visit: Visit) -> None:
    for byte in _hello(visit.target.player_token, True)[:25]:
        visit.writer.write(bytes([byte]))
        await asyncio.sleep(0.5)


async def freezes(visit: Visit) -> None:
    visit.play()
    visit.writer.write(_frame(PING))
    await asyncio.sleep(40)


async def stalls_with_heartbeats(visit: Visit) -> None:
    visit.watch()
    # The longest stalls come first and together. The allocator keeps what the queues took at their
    # fullest, so the warm-up has to include that.
    for _ in range(LONGEST_STALL if visit.first else visit.chance.randint(10, LONGEST_STALL)):
        visit.writer.write(_frame(PING))
        await asyncio.sleep(1)
    await visit.read_for(1)


async def half_closes(visit: Visit) -> None:
    visit.play()
    await visit.read_for(visit.chance.random())
    # A second socket for the same connection, since asyncio will not half-close TLS.
    with visit.writer.get_extra_info("socket").dup() as link:
        link.shutdown(socket.SHUT_WR)
    await visit.read_for(2)


async def joins_and_leaves(visit: Visit) -> None:
    visit.play()
    await visit.read_for(visit.chance.random())
    visit.writer.write(_frame(LEAVE))
    await visit.read_for(2)


async def resets_and_resumes(visit: Visit) -> None:
    visit.play(visit.secret)
    await visit.next_frame()
    frame = await visit.next_frame()
    if frame[0] == CREDENTIALS_TAG:
        visit.secret = frame[-32:]
    await visit.read_for(visit.chance.random())
    at_once = struct.pack("ii", 1, 0)
    visit.writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, at_once)


HABITS: list[Callable[[Visit], Awaitable[None]]] = [
    sends_garbage,
    joins_and_sends_garbage,
    announces_a_huge_frame,
    forges_a_token,
    floods_pings,
    floods_commands,
    keeps_asking_for_snapshots,
    dribbles_its_hello,
    freezes,
    stalls_with_heartbeats,
    half_closes,
    joins_and_leaves,
    resets_and_resumes,
]


async def misbehave(target: Target, number: int, visits: Counter[str]) -> None:
    """Runs until it is cancelled, and counts each connection under its habit."""
    chance = random.Random(number)
    habit = HABITS[number % len(HABITS)]
    secret = b""
    for count in itertools.count():
        await asyncio.sleep(chance.uniform(0, 2))
        reader, writer = await asyncio.open_connection("127.0.0.1", target.port, ssl=target.tls)
        visits[habit.__name__] += 1
        visit = Visit(target, chance, reader, writer, secret, first=count == 0)
        try:
            # A transport that the server has reset no longer has a socket.
            with suppress(OSError, EOFError, AttributeError):
                await habit(visit)
        finally:
            writer.transport.abort()
        secret = visit.secret
