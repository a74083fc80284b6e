"""Runs the commands in the manual that build or package Ingot, in this checkout.

They use the build folder and start CTest, so they are no part of it. `.ci/run` runs them last.
"""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
# A command is a line of a code block, or is between backticks.
COMMAND = re.compile(
    r"(?:^|`)((?:\w+='.*?' )?(?:\./dev|sudo|podman|pip) [^`#\n]*[^`#\s])", re.MULTILINE
)
SKIPPED = {
    r"\./dev (test|lint)$": ".ci/run runs it itself",
    r"\./dev bench": "it times many runs, so only the names of its reports are checked",
    r"\./dev (arm64|sanitize)": "it builds Ingot a second time",
    r"\./dev clients": "it downloads and builds other projects",
    r"pip install git": "it builds Ingot a second time",
    r"podman ": "it needs a container engine, and builds Ingot a second time",
}
# What a command is changed to, so that it is brief and leaves the system alone.
CHANGES = {
    r"(\./dev fuzz \w+)": r"\1 -runs=100 -seed=1",
    r"PREFIX$": "$SCRATCH && $SCRATCH/bin/ingot devices",
    r"sudo apt install": "apt install --simulate",
    r"pip install": "python3 -m venv $SCRATCH && $SCRATCH/bin/pip install",
}


def shown_commands():
    commands = {command for page in PAGES for command in COMMAND.findall(page.read_text())}
    # In this order, `./dev package` comes before the commands that install what it makes.
    return sorted(commands)


def run(script):
    return subprocess.run(
        ["bash", "-euc", script],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


@pytest.mark.parametrize("command", shown_commands())
def test_command_works(command, tmp_path):
    for pattern, reason in SKIPPED.items():
        if re.match(pattern, command):
            pytest.skip(f"{command}: {reason}")
    for pattern, replacement in CHANGES.items():
        command = re.sub(pattern, replacement, command)
    done = run(f"SCRATCH={tmp_path}; {command}")
    assert done.returncode == 0, done.stdout
    assert "No tests were found" not in done.stdout


def test_the_benchmarks_that_are_named_exist():
    shown = [each.split()[2:] for each in shown_commands() if each.startswith("./dev bench")]
    names = {name for each in shown for name in each}
    names = [name for name in names if not (ROOT / f"bench/python_{name}.py").exists()]
    # It stops at the first name that it does not know, before it measures anything.
    done = run(f"${{INGOT_BUILD_DIR:-build}}/bin/bench {' '.join(names)} last-of-all")
    assert names and "last-of-all" in done.stdout
