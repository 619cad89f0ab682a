"""tickwire-client.exe gives the same bytes as tickwire-client, live and from files."""

import json
import shutil
import unittest

from programs import AUTHORITY, ON_LINUX, ON_WINDOWS, RELEASED, ProgramTest

FILE = "partie Zoë 世界 🏹.tickwire"


class SameAsLinux(ProgramTest):
    def assert_same(self, *words: str) -> str:
        printed = self.output_of(*ON_WINDOWS, *words)
        self.assertTrue(printed, words)
        self.assertTrue(printed == self.output_of(*ON_LINUX, *words), words)
        return printed

    def test_every_tick_of_a_live_game_and_of_its_recording(self) -> None:
        for game in ("archery", "arena", "orbits", "flock"):
            for encoding in ("packed", "plain"):
                with self.subTest(game=game, encoding=encoding):
                    settings = ("--set", "birds=200") if game == "flock" else ()
                    server = self.serve(game, *settings, "--fast", "--wait-for=2", "--ticks=200")
                    watch = ("watch", server.address, "--json", "--encoding", encoding)
                    windows = self.start(*ON_WINDOWS, *watch, "--record", FILE, "--overwrite")
                    linux = self.start(*ON_LINUX, *watch)
                    # In step, since the room waits for a client whose pipe is full.
                    lines = [linux.read_line() + windows.read_line() for _ in range(201)]
                    pairs = [line.splitlines(keepends=True) for line in lines]
                    for on_linux, on_windows in pairs:
                        self.assertEqual(on_windows, on_linux)
                    self.assertEqual(windows.wait().status, 0)
                    replayed = self.output_of(*ON_LINUX, "replay", FILE, "--json")
                    self.assertTrue(replayed == "".join(pair[0] for pair in pairs))

    def test_the_state_and_the_schema_of_a_live_room(self) -> None:
        server = self.serve("orbits", "--wait-for", "100")
        self.assertTrue(json.loads(self.assert_same("state", server.address))["entities"])
        self.assert_same("schema", server.address)

    def test_a_large_state_by_every_scheme(self) -> None:
        room = ("swarm", "--set", "entities=50000", "--wait-for", "100")
        plain, secure = self.serve(*room), self.serve_with_tls(*room)
        expected = self.output_of(*ON_LINUX, "state", plain.address)
        self.assertGreaterEqual(len(json.loads(expected)["entities"]), 50000)
        trust = ("--ca", f"{AUTHORITY}.pem")
        for source in (
            (f"tcp://{plain.address}",),
            (f"ws://127.0.0.1:{plain.http_port}",),
            (f"tls://{secure.address}", *trust),
            (f"wss://127.0.0.1:{secure.http_port}", *trust),
        ):
            self.assertTrue(self.output_of(*ON_WINDOWS, "state", *source) == expected, source)

    def test_every_subcommand_on_the_released_recordings(self) -> None:
        for name in ("room", "player"):
            shutil.copy(RELEASED / f"{name}.tickwire", self.folder / FILE)
            printed = self.assert_same("replay", FILE, "--json", "--inputs")
            released = (RELEASED / f"{name}.jsonl").read_text()
            self.assertEqual(len(printed.splitlines()), len(released.splitlines()))
            self.assert_same("replay", FILE, "--all")
            self.assert_same("state", FILE, "--tick", "50")
            self.assert_same("schema", FILE)
            self.assert_same("info", FILE)
            self.assert_same("info", FILE, "--json")
            self.assert_same("diff", FILE, FILE)

    def test_a_released_save(self) -> None:
        shutil.copy(RELEASED.with_name("v1.1") / "room.save", self.folder / FILE)
        self.assertIn("Logbook", self.assert_same("state", FILE))
        self.assert_same("info", FILE)

    def test_errors_are_one_line_of_utf8(self) -> None:
        self.assert_fails((*ON_WINDOWS, "info", FILE), 1, f"{FILE}: no such file")
        self.assert_fails((*ON_WINDOWS, "regardé世界"), 2, 'unknown command "regardé世界"')
        server = self.serve("arena")
        watch = (*ON_WINDOWS, "watch", server.address)
        self.assert_fails((*watch, "--record", f"{FILE}\\a"), 1, "its folder does not exist")
        (self.folder / FILE).touch()
        self.assert_fails((*watch, "--record", FILE), 1, f"{FILE}: the file exists")

    def test_a_warning_is_one_line_of_utf8(self) -> None:
        (self.folder / FILE).write_bytes((RELEASED / "room.tickwire").read_bytes()[:-20])
        replay = self.start(*ON_WINDOWS, "replay", FILE).wait()
        self.assertRegex(replay.err, rf"\A.* warning: {FILE}: the recording was cut [^\r\n]*\n\Z")

    def test_the_systems_own_errors_are_utf8_in_any_language(self) -> None:
        server = self.serve("arena", "--ticks", "1")
        server.process.wait()
        refused = self.start(*ON_WINDOWS, "state", server.address, LC_ALL="fr_FR.UTF-8").wait()
        self.assertEqual(refused.status, 1)
        self.assertIn(f"cannot connect to {server.address}: Connexion refusée", refused.err)


if __name__ == "__main__":
    unittest.main()
