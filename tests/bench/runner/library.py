"""The benchmarks that need no sockets: replication, recordings and the ECS."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

from programs import ROOT, Json, results_of
from rows import Row, count_text

# scripts/bench installs the package here.
COLYSEUS_FOLDER = ROOT / "build/peers/colyseus"
COLYSEUS = "Colyseus"
VERSION_1_0 = "Tickwire 1.0"
BYTES_TARGETS = {"all": 0.85, "steer": 1.2, "jitter": 2.8, "sparse": 0.08}


def _colyseus(script: str, *arguments: object) -> Json:
    """What a peer script measured, or nothing if Colyseus is missing."""
    if not (shutil.which("node") and (COLYSEUS_FOLDER / "node_modules/@colyseus/schema").is_dir()):
        return {}
    # Node looks for a module's packages only in the folders above it.
    shutil.copytree(ROOT / "tests/bench/peers", COLYSEUS_FOLDER, dirs_exist_ok=True)
    return results_of("node", COLYSEUS_FOLDER / script, *arguments)[0]


def _replication(programs: Path, start: str, labels: dict[str, str]) -> list[Row]:
    lines = {line["row"]: line for line in results_of(programs / "bench_replication", start)}
    return [
        Row(row, label, lines[row]["tickwire"], lines[row]["unit"], lines[row]["peer"])
        for row, label in labels.items()
    ]


def _by_hand(row: Row, peer: float | None) -> Row:
    """The same figure beside positions packed by hand, which leave the client no `x` and `y`."""
    name = f"{COLYSEUS}, packed by hand"
    return replace(row, row=f"{row.row}_by_hand", peer=peer, peer_name=name)


def bytes_rows(motion: str, programs: Path) -> list[Row]:
    name = f"bytes_{motion}"
    [row] = _replication(programs, name, {name: f"10k, {motion}: size"})
    peer = _colyseus("colyseus_codec.mjs", 10_000, motion, 60).get("bytes_per_entity_tick")
    rows = [replace(row, peer=peer, peer_name=COLYSEUS, target=BYTES_TARGETS[motion], bound="max")]
    if motion == "all":
        packed = _colyseus("colyseus_codec.mjs", 10_000, motion, 60, "packed")
        rows.append(_by_hand(row, packed.get("bytes_per_entity_tick")))
    return rows


def codec_rows(programs: Path) -> list[Row]:
    labels = {"encode": "100k, all: find changes and encode", "decode": "100k, all: decode"}
    encode, decode = _replication(programs, "encode", labels)
    entities = 100_000
    *floats, packed = (
        _colyseus("colyseus_codec.mjs", entities, "all", 30, *form)
        for form in (("float32", "map"), ("float32", "array"), ("packed", "array"))
    )

    def best(key: str, *runs: Json) -> float | None:
        return min((run[key] * 1000 / entities for run in runs if run), default=None)

    encoding, decoding = "mutate_encode_us_per_tick", "decode_us_per_tick"
    return [
        replace(encode, peer=best(encoding, *floats), peer_name=COLYSEUS, target=1 / 20),
        _by_hand(encode, best(encoding, packed)),
        replace(decode, peer=best(decoding, *floats), peer_name=COLYSEUS, target=1 / 20),
    ]


def views_rows(programs: Path) -> list[Row]:
    labels = {"views_time": "10k, 500 views: time", "views_bytes": "10k, 500 views: size"}
    time, size = _replication(programs, "views", labels)
    floats, packed = (
        _colyseus("colyseus_views.mjs", 10_000, 500, 30, form) for form in ("float32", "packed")
    )
    peer_time = min((run["ms_per_tick"] for run in (floats, packed) if run), default=None)
    peer_size = floats.get("bytes_per_client_tick")
    return [
        replace(time, peer=peer_time, peer_name=COLYSEUS, target=1 / 200),
        replace(size, peer=peer_size, peer_name=COLYSEUS, target=330, bound="max"),
        _by_hand(size, packed.get("bytes_per_client_tick")),
    ]


def strides_rows(programs: Path) -> list[Row]:
    [row] = _replication(programs, "strides", {"strides_time": "10k, 500 views, 4 strides: time"})
    return [replace(row, peer_name="every tick", target=2)]


def fog_rows(programs: Path) -> list[Row]:
    labels = {"fog_time": "Fog of war: time", "fog_bytes": "Fog of war: size"}
    return _replication(programs, "fog", labels)


def wide_rows(programs: Path) -> list[Row]:
    labels = {
        "wide_bytes": "Wide components: size",
        "wide_encode": "Wide components: find changes and encode",
        "wide_decode": "Wide components: decode",
    }
    return _replication(programs, "wide", labels)


def game_rows(programs: Path) -> list[Row]:
    labels = {
        "games_snapshot": "10k, all: snapshot",
        "games_tile": "One tile of 65,536",
        "games_pop": "One point off a path of 100",
        "games_spotted": "500 idle units are spotted",
        "games_small": "21 entities, all: size",
        "games_arena": "Arena, a spectator",
        "games_war_snapshot": "War: first snapshot",
        "games_war_order": "War: one order",
        "games_war_fog": "War in battle: size",
        "games_war_time": "War in battle: time",
    }
    snapshot, tile, pop, spotted, small, arena, opening, order, fog, time = _replication(
        programs, "games", labels
    )
    whole = _colyseus("colyseus_codec.mjs", 10_000, "all", 1).get("full_state_bytes")
    edits = _colyseus("colyseus_containers.mjs")
    return [
        replace(
            snapshot, peer=whole and whole / 10_000, peer_name=COLYSEUS, target=11, bound="max"
        ),
        replace(tile, peer=edits.get("tile_bytes"), peer_name=COLYSEUS, target=30, bound="max"),
        replace(pop, peer=edits.get("pop_bytes"), peer_name=COLYSEUS, target=30, bound="max"),
        replace(spotted, peer_name="not spotted", target=1),
        replace(small, target=1, bound="max"),
        replace(arena, peer_name=VERSION_1_0, target=0.5),
        replace(opening, peer_name=VERSION_1_0, target=0.4),
        replace(order, peer_name=VERSION_1_0, target=0.4),
        replace(fog, peer_name="without fog", target=1),
        replace(time, peer_name="without fog"),
    ]


def _paired_row(line: Json) -> Row:
    """A row from a program that measures its own peer, and knows its target."""
    label = f"{line['row'][0].upper()}{line['row'][1:]}, {count_text(line['size'])}"
    name = re.sub(r"[^a-z0-9]+", "_", label.lower())
    row = Row(name, label, line["tickwire"], line["unit"])
    if line["peer_name"] == "budget":
        return replace(row, target=line["peer"] * line["target"], bound="max")
    return replace(row, peer=line["peer"], peer_name=line["peer_name"], target=line["target"])


def recording_rows(programs: Path) -> list[Row]:
    return [_paired_row(line) for line in results_of(programs / "bench_recording")]


def ecs_rows(containing: str, programs: Path) -> list[Row]:
    return [_paired_row(line) for line in results_of(programs / "bench_ecs", containing)]
