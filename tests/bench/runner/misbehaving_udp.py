"""Bad habits at the UDP port of a server on loopback. Each is repeated until it is cancelled."""

import asyncio
import random
import socket
from collections import Counter
from collections.abc import Callable
from pathlib import Path

QUIC_VERSION_1 = b"\x00\x00\x00\x01"
PACKETS_A_SECOND = 200
VANISHING_BOTS = 10


def garbage(chance: random.Random) -> bytes:
    return chance.randbytes(chance.randint(0, 2000))


def _first_packet(chance: random.Random, token: bytes) -> bytes:
    ids = b"\x08" + chance.randbytes(8) + b"\x00"
    length = (0x4000 | 1200).to_bytes(2)
    head = b"\xc3" + QUIC_VERSION_1 + ids + bytes([len(token)]) + token + length
    return head + chance.randbytes(1200)


def handshakes_never_finished(chance: random.Random) -> bytes:
    return _first_packet(chance, b"")


def forged_address_tokens(chance: random.Random) -> bytes:
    return _first_packet(chance, b"\xb6" + chance.randbytes(61))


PACKETS: list[Callable[[random.Random], bytes]] = [
    garbage,
    handshakes_never_finished,
    forged_address_tokens,
]


async def send_packets(
    port: int, make: Callable[[random.Random], bytes], visits: Counter[str]
) -> None:
    chance = random.Random(1)
    while True:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as link:
            for _ in range(PACKETS_A_SECOND // 10):
                link.sendto(make(chance), ("127.0.0.1", port))
        visits[make.__name__] += 1
        await asyncio.sleep(0.1)


async def vanish(bots: list[str | Path], visits: Counter[str]) -> None:
    """Players on a bad link whose process is killed, which QUIC does not tell the server."""
    flags = ["--count", str(VANISHING_BOTS), "--name", "gone", "--loss", "0.2", "--latency", "100"]
    quiet = asyncio.subprocess.DEVNULL
    while True:
        process = await asyncio.create_subprocess_exec(*bots, *flags, stdout=quiet, stderr=quiet)
        try:
            await asyncio.sleep(5)
        finally:
            process.kill()
            await process.wait()
        visits["vanishes"] += 1
