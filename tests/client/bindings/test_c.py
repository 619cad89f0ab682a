"""The installed C library, as a C programmer meets it."""

# mypy: allow-untyped-defs, allow-untyped-calls

import os
import re

import pytest
from medley import SEEDS, check_mirror
from programs import (
    BUILD,
    LIBRARY,
    PREFIX,
    SERVER,
    SOURCE,
    TRANSPORTS,
    arena_on,
    released,
    run,
    served,
)

STRICT = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("c")
    environment = os.environ | {"PKG_CONFIG_PATH": str(LIBRARY.parent / "pkgconfig")}
    flags = run("pkg-config", "--cflags", "--libs", "tickwire", env=environment).split()
    for source in [*SOURCE.glob("tests/client/c/*.c"), SOURCE / "examples/arena/c/archer.c"]:
        run(
            "cc",
            *STRICT,
            source,
            "-o",
            folder / source.stem,
            *flags,
            f"-Wl,-rpath,{LIBRARY.parent}",
            "-lm",
        )
    return folder


@pytest.mark.parametrize("seed", SEEDS)
def test_the_mirror_equals_the_cpp_one(built, seed, tmp_path):
    check_mirror([built / "print_medley"], seed, tmp_path)


@pytest.mark.parametrize("scheme", TRANSPORTS)
def test_it_plays_records_and_replays_on_each_transport(built, scheme, tmp_path):
    with arena_on(scheme, tmp_path) as (address, ca):
        assert (
            run(built / "plays_arena", address, tmp_path / "é.twr", ca) == f"played over {scheme}\n"
        )


def test_the_example_plays_a_round(built):
    flags = ["--set", "rounds=1", "round_seconds=2", "--wait-for", "1"]
    with served(SERVER, "run", "arena", *flags) as (address, _):
        assert re.search(
            r"round 1 is over.*red \d+, blue \d+", run(built / "archer", address), re.S
        )


def symbols_of(library):
    return set(run("nm", "--dynamic", "--defined-only", "--just-symbols", library).split())


def test_it_exports_exactly_what_its_header_declares():
    header = (PREFIX / "include/tickwire/tickwire.h").read_text()
    declared = set(re.findall(r"^TW_API [^(]*\b(tw_\w+)\(", header, re.M))
    assert symbols_of(LIBRARY) == declared and "tw_connect" in declared


def test_the_released_symbols_are_still_there():
    symbols = released("c_symbols.txt")
    assert symbols <= symbols_of(BUILD / "lib/arena_game.so")
    assert {name for name in symbols if not name.startswith("tw_game_")} <= symbols_of(LIBRARY)


def test_a_c_project_finds_it_with_cmake(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(f"""cmake_minimum_required(VERSION 3.22)
project(archer C)
find_package(tickwire 1.0 REQUIRED COMPONENTS c)
add_executable(archer "{SOURCE}/examples/arena/c/archer.c")
target_link_libraries(archer PRIVATE tickwire::c m)
""")
    run("cmake", "-S", tmp_path, "-B", tmp_path, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={PREFIX}")
    run("cmake", "--build", tmp_path)
    assert "http" in run(tmp_path / "archer", "http://nowhere", status=1)
