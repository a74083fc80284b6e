"""A mistake on the command line costs no file."""

import subprocess
from pathlib import Path

import pytest


def ingot(line):
    return subprocess.run(["ingot", *line.split()], capture_output=True, text=True)


def contents():
    return {path: path.read_bytes() for path in Path().iterdir()}


@pytest.fixture(autouse=True)
def files(own_folder):
    Path("k.metal").write_text("kernel void k(device int* y) { *y = 1; }")
    Path("bad.metal").write_text("kernel void k(")
    Path("old").write_text("# an earlier result")
    Path("app").write_text("#!/bin/sh\n")
    Path("app").chmod(0o755)


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("trace -o old -- no-such-command", 127),
        ("check --json old -- no-such-command", 127),
        ("check --sarif old --junit new --coverage newer -- ./k.metal", 126),
        ("profile --html old --json new -- no-such-command", 127),
        ("compile bad.metal -o old -MD", 1),
        ("compile -E absent.metal -o old", 1),
        ("inspect bad.metal --json=old", 1),
        ("report k.metal --json=old", 1),
        ("run bad.metal k y=0 --save y=old --json=new", 1),
        ("run k.metal k y=0 --group-size 2000 --save y=old", 2),
    ],
)
def test_a_command_with_no_result_writes_nothing(line, status):
    before = contents()
    done = ingot(line)
    assert (done.returncode, contents()) == (status, before), done.stderr


@pytest.mark.parametrize(
    "line",
    [
        "trace -o app -- ./app",
        "check --junit app -- ./app",
        "check --suppress old --json old -- ./app",
        "profile --html app -- ./app",
        "compile -M -MF k.metal k.metal",
        "inspect k.metal --json=./k.metal",
        "report old --json=old",
        "run k.metal k y=0 --save y=k.metal",
        "run k.metal --json=k.metal",
    ],
)
def test_an_output_may_not_be_an_input(line):
    before = contents()
    done = ingot(line)
    assert "the output would replace the input" in done.stderr
    assert done.returncode != 0 and contents() == before


def test_a_profile_outlives_another_output_that_fails():
    done = ingot("profile --json absent/p.json --html p.html -- ingot run k.metal k y=0")
    assert done.returncode == 2 and "cannot write absent/p.json" in done.stderr
    assert "k.metal" in Path("p.html").read_text()
