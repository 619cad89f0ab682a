"""Stands in for the HTTP port of the Agones sidecar, and for the cluster behind it.

It takes a free loopback port at once, but refuses connections until it reads a line. It prints each
POST with its answer, and each new state of the GameServer. A state follows its call a little later,
and none follows Shutdown.

Further lines are what the cluster does. `allocate` is a matchmaker's request, and `scale down` is
the fleet's. Both take only a GameServer that is Ready, and otherwise print `spared`.

An argument such as /ready=503 spoils one call of that path, and /ready=never does not answer it.
Any other is the first state.
"""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FAULTS = [argument.split("=") for argument in sys.argv[1:] if "=" in argument]
STATE_AFTER = {"/ready": "Ready", "/allocate": "Allocated", "/shutdown": "Shutdown"}


def say(line: str) -> None:
    sys.stdout.write(line + "\n")
    sys.stdout.flush()


class GameServer:
    def __init__(self, state: str) -> None:
        self.state = self.wanted = state
        self.lock = threading.Lock()

    def ask_for(self, state: str) -> None:
        """Of several calls in quick succession, the last one counts."""
        self.wanted = state
        threading.Timer(0.05, self.settle).start()

    def settle(self) -> None:
        with self.lock:
            if self.state not in (self.wanted, "Shutdown"):
                self.state = self.wanted
                say(self.state)

    def take_if_ready(self, state: str) -> None:
        if self.state != "Ready":
            say("spared")
            return
        self.wanted = state
        self.settle()


POD = GameServer(next((word for word in sys.argv[1:] if "=" not in word), "Scheduled"))


class Sidecar(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        meta = {"name": "pod", "generation": "1", "labels": {"state": "Allocated"}}
        status = {"state": POD.state, "ports": [{"name": "game", "port": 7777}]}
        answer = self.unless_spoilt("200" if self.path == "/gameserver" else "404")
        self.reply(int(answer), object_meta=meta, status=status)

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        is_json = self.headers["Content-Type"] == "application/json"
        known = self.path == "/health" or self.path in STATE_AFTER
        answer = self.unless_spoilt("200" if known and is_json and body == {} else "400")
        say(f"{self.path} {answer}")
        if answer == "never":
            self.rfile.read()
            return
        if answer == "200" and self.path in STATE_AFTER:
            POD.ask_for(STATE_AFTER[self.path])
        self.reply(int(answer))

    def unless_spoilt(self, answer: str) -> str:
        if fault := next((each for each in FAULTS if each[0] == self.path), None):
            FAULTS.remove(fault)
            return fault[1]
        return answer

    def reply(self, code: int, **members: object) -> None:
        body = json.dumps(members).encode()
        self.send_response_only(code)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def main() -> None:
    with ThreadingHTTPServer(("127.0.0.1", 0), Sidecar, bind_and_activate=False) as server:
        server.server_bind()
        say(str(server.server_port))
        sys.stdin.readline()
        server.server_activate()
        say("up")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for line in sys.stdin:
            POD.take_if_ready({"allocate": "Allocated", "scale down": "Shutdown"}[line.strip()])


if __name__ == "__main__":
    main()
