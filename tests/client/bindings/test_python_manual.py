"""Runs the code of docs/guides/python.md, as it stands there."""

# mypy: allow-untyped-defs, allow-untyped-calls

import re
import shutil

from programs import BUILD, SERVER, SOURCE, run, served


def test_the_pages_code_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(BUILD / "lib/arena_game.so", tmp_path)
    off = ["--listen", "off", "--http", "off"]
    run(SERVER, "run", "arena", "--fast", "--ticks", "600", "--record", "match.tickwire", *off)
    blocks = re.findall(
        r"```python\n(.*?)```", (SOURCE / "docs/guides/python.md").read_text(), re.S
    )
    with served(SERVER, "run", "arena") as (address, _):
        exec("\n".join(blocks).replace("localhost:7777", address), {})
    assert len(blocks) == 5 and "{'name': 'ann', 'side': 'blue', " in capsys.readouterr().out
