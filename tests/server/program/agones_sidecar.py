"""Stands in for the HTTP port of the Agones sidecar, and prints each call with its answer.

It takes a free loopback port at once, but refuses connections until it reads a line. Each argument
spoils one call of a path: /ready=503 answers with that status, and /ready=never does not answer.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FAULTS = [argument.split("=") for argument in sys.argv[1:]]


class Sidecar(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        is_json = self.headers["Content-Type"] == "application/json"
        known = self.path in ("/ready", "/health", "/shutdown")
        answer = "200" if known and is_json and body == {} else "400"
        if fault := next((each for each in FAULTS if each[0] == self.path), None):
            FAULTS.remove(fault)
            answer = fault[1]
        sys.stdout.write(f"{self.path} {answer}\n")
        sys.stdout.flush()
        if answer == "never":
            self.rfile.read()
            return
        self.send_response(int(answer))
        self.send_header("Content-Length", "2")
        self.end_headers()
        self.wfile.write(b"{}")


def main() -> None:
    with ThreadingHTTPServer(("127.0.0.1", 0), Sidecar, bind_and_activate=False) as server:
        server.server_bind()
        print(server.server_port, flush=True)
        sys.stdin.readline()
        server.server_activate()
        server.serve_forever()


if __name__ == "__main__":
    main()
