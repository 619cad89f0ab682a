"""Runs a real nginx with the manual's configuration, in front of a server on loopback.

Usage: nginx.py FOLDER TCP_PORT HTTP_PORT [OLD NEW]...
FOLDER has fullchain.pem and privkey.pem. Each OLD in the configuration becomes NEW. It prints its
own two ports. It reaches the server from 127.0.0.9, so that the server can tell it from a client.
"""

import shutil
import socket
import subprocess
import sys
from pathlib import Path


def main() -> None:
    folder, tcp_port, http_port, *edits = sys.argv[1:]
    manual = (Path(__file__).parents[2] / "docs/guides/proxies.md").read_text()
    text = manual.split("```nginx")[1].split("```")[0]
    # nginx cannot pick a free port, but it takes over those that its variable NGINX names.
    stream, web = sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    for old, new in [
        *zip(edits[::2], edits[1::2], strict=True),
        ("127.0.0.1:7777", f"127.0.0.1:{tcp_port}"),
        ("127.0.0.1:7778", f"127.0.0.1:{http_port}"),
        ("listen 7443", f"listen 127.0.0.1:{stream.getsockname()[1]}"),
        ("listen 443", f"listen 127.0.0.1:{web.getsockname()[1]}"),
        ("/etc/tickwire", folder),
        ("proxy_pass", "proxy_bind 127.0.0.9; proxy_pass"),
        ("http {", "http { access_log off; proxy_max_temp_file_size 0;" + scratch),
    ]:
        assert old in text, old
        text = text.replace(old, new)
    Path(folder, "nginx.conf").write_text(
        "load_module /usr/lib/nginx/modules/ngx_stream_module.so;"
        "daemon off; pid nginx.pid; events {}" + text
    )
    for each in sockets:
        each.setblocking(False)
        print(each.getsockname()[1], flush=True)
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    # If this script is killed, nginx gets a signal that lets it end its worker.
    guard = [shutil.which("setpriv") or "setpriv", "--pdeathsig", "TERM"]
    subprocess.run(
        [*guard, program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"],
        env={"NGINX": "".join(f"{each.fileno()};" for each in sockets)},
        pass_fds=[each.fileno() for each in sockets],
        check=True,
    )


if __name__ == "__main__":
    main()
