"""tickwire-client.exe as a player, as a load, and at each kind of end."""

import json
import signal
import unittest

from programs import ON_LINUX, ON_WINDOWS, Process, ProgramTest

FILE = "vu 世界.tickwire"
SHOT = '{"Shoot": {"angle": 1}}\r\n'


class Playing(ProgramTest):
    def shoot(self, watch: Process, count: int) -> int:
        """Returns the player's entity, once the room has acknowledged `count` commands."""
        watch.write(SHOT)
        while (line := json.loads(watch.read_line()))["acked"] < count:
            pass
        return int(line["me"])

    def assert_recording_is_whole(self) -> None:
        info = self.start(*ON_LINUX, "info", FILE).wait()
        self.assertEqual((info.status, info.err), (0, ""))
        self.assertNotIn("cut short", info.out)

    def test_commands_from_a_file_play_as_on_linux(self) -> None:
        script = "\ufeff" + SHOT + '{"Shoot": {"angle": 2}, "tick": 30}\r\n'
        (self.folder / "coups 世界.jsonl").write_bytes(script.encode())
        printed = []
        for client in (ON_WINDOWS, ON_LINUX):
            server = self.serve("arena", "--fast", "--lockstep", "--wait-for", "1")
            player = ("--name", "Zoë 世界", "--commands", "coups 世界.jsonl")
            printed.append(self.output_of(*client, "watch", server.address, "--json", *player))
        self.assertIn("Zoë 世界", printed[0])
        self.assertEqual(json.loads(printed[0].splitlines()[-1])["acked"], 2)
        self.assertEqual(printed[0], printed[1])

    def test_a_player_on_a_pipe_outlasts_a_restart(self) -> None:
        room = ("arena", "--save", "room.save")
        server = self.serve(*room)
        watch = self.start(
            *(*ON_WINDOWS, "watch", server.address, "--json", "--name", "ann", "--commands", "-"),
            *("--outlast-restarts", "--reconnect-for", "60"),
        )
        me = self.shoot(watch, 1)
        server.process.signal(signal.SIGTERM)
        self.assertEqual(server.process.wait().status, 0)
        self.serve(*room, port=server.port)
        self.assertEqual(self.shoot(watch, 2), me)
        watch.input.close()
        finished = watch.wait()
        self.assertEqual(finished.status, 0, finished.err)

    def test_it_ends_with_the_game_though_its_input_is_open(self) -> None:
        server = self.serve("arena", "--wait-for", "1", "--ticks", "20")
        player = ("--name", "ann", "--commands", "-")
        printed = self.output_of(*ON_WINDOWS, "watch", server.address, "--json", *player)
        self.assertEqual(json.loads(printed.splitlines()[-1])["tick"], 20)

    def test_ctrl_c_finishes_the_recording(self) -> None:
        server = self.serve("arena")
        watch = self.start(*ON_WINDOWS, "watch", server.address, "--json", "--record", FILE)
        watch.read_line()
        watch.signal(signal.SIGINT)  # Wine makes it the console's event.
        self.assertEqual(watch.wait().status, 0)
        self.assert_recording_is_whole()

    def test_a_reader_that_goes_away_is_no_failure(self) -> None:
        server = self.serve("arena")
        watch = self.start(*ON_WINDOWS, "watch", server.address, "--json", "--record", FILE)
        watch.read_line()
        watch.output.close()
        finished = watch.wait()
        self.assertEqual((finished.status, finished.err), (0, ""))
        self.assert_recording_is_whole()

    def test_a_second_recorder_is_kept_out_until_the_first_dies(self) -> None:
        server = self.serve("arena")
        words = (*ON_WINDOWS, "watch", server.address, "--json", "--record", FILE, "--overwrite")
        first = self.start(*words)
        first.read_line()
        first.read_line()
        self.assert_fails((*words, "--ticks", "2"), 1, "another server or client is recording")
        first.signal(signal.SIGKILL)
        first.wait()
        self.output_of(*words, "--ticks", "2")
        self.assert_recording_is_whole()

    def test_bots_play_with_tokens(self) -> None:
        (self.folder / "clé 世界").write_text("a key for one test, which protects nothing")
        server = self.serve("arena", "--auth-key", "clé 世界")
        report = json.loads(
            self.output_of(
                *(*ON_WINDOWS, "bots", f"udp://{server.address}", "--auth-key", "clé 世界"),
                *("--count", "20", "--threads", "2", "--duration", "1.5", "--json"),
            )
        )
        self.assertEqual((report["connected"], report["desyncs"], report["lost"]), (20, 0, 0))
        self.assertGreater(report["accepted"], 0)


if __name__ == "__main__":
    unittest.main()
