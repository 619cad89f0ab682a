"""The C# library, packed and then used from a project outside the checkout."""

# mypy: allow-untyped-defs, allow-untyped-calls

import json
import os
import shutil

import pytest
from medley import SEEDS, check_mirror
from programs import (
    BUILD,
    CLIENT,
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

PACKAGE = SOURCE / "client/dotnet"
EXAMPLE = SOURCE / "examples/arena/csharp"
# Nothing is left running, and nothing is fetched.
QUIET = ["--configuration", "Release", "--disable-build-servers", "-p:NuGetAudit=false"]


def structs_of(*server, flags=()):
    with served(*server) as (address, _):
        return run(CLIENT, "schema", address, "--csharp", *flags)


@pytest.fixture(scope="module")
def checks(tmp_path_factory):
    """The command that runs tests/client/dotnet."""
    folder = tmp_path_factory.mktemp("csharp")
    project, feed, out = folder / "project", folder / "feed", folder / "out"
    feed.mkdir()
    run(
        "dotnet",
        "pack",
        PACKAGE,
        "--artifacts-path",
        folder / "artifacts",
        "--output",
        feed,
        "--source",
        feed,
        *QUIET,
    )
    shutil.copytree(SOURCE / "tests/client/dotnet", project)
    for source in EXAMPLE.glob("*.cs"):
        shutil.copy(source, project)
    (project / "Medley.cs").write_text(structs_of(BUILD / "bin/medley-server"))
    (project / "Awkward.cs").write_text(
        structs_of(BUILD / "bin/awkward-server", flags=["--namespace", "Odd.Names"])
    )
    run("dotnet", "build", project, "--output", out, "--source", feed, *QUIET)
    shutil.copy(LIBRARY, out)
    return [os.environ["RUNTIME"], out / "Checks.dll"]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_mirror_equals_the_cpp_one(checks, seed, tmp_path):
    check_mirror([*checks, "PrintsMedley"], seed, tmp_path, lossy=True)


@pytest.mark.parametrize("scheme", TRANSPORTS)
def test_it_plays_records_and_replays_on_each_transport(checks, scheme, tmp_path):
    with arena_on(scheme, tmp_path) as (address, ca):
        assert run(*checks, "Plays", address, ca, tmp_path / "é.twr") == f"played over {scheme}\n"


@pytest.mark.parametrize(
    "check", ["AFrameAllocatesNothing", "Predicts", "MistakesThrow", "Engines"]
)
def test_against_arena(checks, check, tmp_path):
    with arena_on("tcp", tmp_path) as (address, _):
        run(*checks, check, address)


def test_awkward_names_and_shapes_are_read(checks):
    with served(BUILD / "bin/awkward-server") as (address, _):
        run(*checks, "AwkwardTypes", address)


def test_the_example_plays_a_round(checks):
    flags = ["--set", "rounds=1", "round_seconds=2", "--wait-for", "1"]
    with served(SERVER, "run", "arena", *flags) as (address, _):
        assert "round 1 is over" in run(*checks, "Example", address)


def test_the_released_names_are_still_there(checks):
    assert released("csharp_names.txt") <= set(run(*checks, "PrintsNames").splitlines())


def test_the_installed_example_builds_and_writes_nothing_beside_the_library(tmp_path):
    library = PREFIX / "share/tickwire/dotnet"
    before = set(library.rglob("*"))
    example = PREFIX / "share/doc/tickwire/examples/arena/csharp"
    home = os.environ | {"HOME": str(tmp_path)}
    run("dotnet", "build", example, "--source", tmp_path, *QUIET, env=home)
    assert set(library.rglob("*")) == before


def test_the_examples_structs_are_those_of_todays_arena():
    assert (EXAMPLE / "Arena.cs").read_text() == structs_of(SERVER, "run", "arena")


def test_a_namespace_must_be_one():
    assert "not a name" in run(
        CLIENT, "schema", "a.twr", "--csharp", "--namespace", "A { } B", status=2
    )
    assert "needs --csharp" in run(CLIENT, "schema", "a.twr", "--namespace", "A", status=2)


def test_unity_finds_a_manifest_and_a_meta_file_for_each_asset():
    assert {"name", "version", "unity"} <= json.loads((PACKAGE / "package.json").read_text()).keys()
    assert json.loads((PACKAGE / "Runtime/Tickwire.Client.asmdef").read_text())["allowUnsafeCode"]
    paths = set(PACKAGE.rglob("*"))
    metas = {path for path in paths if path.suffix == ".meta"}
    assert {path.with_suffix("") for path in metas} == paths - metas
    assert len({path.read_text().split("guid: ")[1][:32] for path in metas}) == len(metas)
