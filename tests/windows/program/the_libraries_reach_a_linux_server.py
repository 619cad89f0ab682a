"""Gives the test programs of the libraries their servers."""

import unittest

from programs import AUTHORITY, WINDOWS, ProgramTest


def as_utf8_argument(text: str) -> str:
    """What makes a C program's argv, which is in code page 1252, hold the UTF-8 of `text`."""
    return text.encode().decode("cp1252")


class Libraries(ProgramTest):
    def test_the_cpp_client_plays_by_every_scheme(self) -> None:
        plain = self.serve("arena")
        secure = self.serve_with_tls("arena")
        report = self.output_of(
            "wine",
            str(WINDOWS / "live_tests.exe"),
            TCP_PORT=plain.port,
            WS_PORT=plain.http_port,
            TLS_PORT=secure.port,
            WSS_PORT=secure.http_port,
        )
        print(report)
        self.assertRegex(report, r"PASSED +\] [1-9]")

    def test_the_c_client_plays_by_every_scheme(self) -> None:
        room = ("arena", "--set", "opponents=0")
        ways = {"tcp": "tcp", "udp": "tcp", "ws": "ws", "tls": "tls", "quic": "tls", "wss": "wss"}
        for scheme, transport in ways.items():
            with self.subTest(scheme):
                is_secure = transport in ("tls", "wss")
                server = self.serve_with_tls(*room) if is_secure else self.serve(*room)
                port = server.http_port if transport in ("ws", "wss") else server.port
                recording = f"Zoë 世界 {scheme}.tickwire"
                files = [recording, f"{AUTHORITY}.pem"] if is_secure else [recording]
                report = self.output_of(
                    *("wine", str(WINDOWS / "plays_arena.exe"), f"{scheme}://127.0.0.1:{port}"),
                    *map(as_utf8_argument, files),
                )
                self.assertEqual(report.strip(), f"played over {transport}")
                self.assertTrue((self.folder / recording).exists())


if __name__ == "__main__":
    unittest.main()
