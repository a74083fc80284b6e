"""The commands in the manual that need a checkout. `./dev commands` runs these tests.

They use the build folder and start CTest, so they are no part of it.
"""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUILD = ROOT / os.environ.get("INGOT_BUILD_DIR", "build")
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
# A command is a line of a code block, or is between backticks.
COMMAND = re.compile(
    r"(?:^|`)((?:\w+=(?:'.*?'|\S+) )*(?:\./dev|sudo|podman|pip|ncu|build/bin/accuracy) [^`#\n]*[^`#\s])",
    re.MULTILINE,
)


def shown_commands(start=""):
    commands = {command for page in PAGES for command in COMMAND.findall(page.read_text())}
    # In this order, a command that makes a package or an image comes before those that use it.
    return sorted(command for command in commands if command.startswith(start))


def attempt(script, folder=ROOT):
    return subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def run(script, folder=ROOT):
    """Returns all that a script printed, which must succeed."""
    done = attempt(script, folder)
    print(f"$ {script}\n{done.stdout}")
    assert done.returncode == 0
    return done.stdout


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="run the commands that CI has no time for")
    parser.addoption(
        "--no-build", action="store_true", help="run the built bin/bench in place of ./dev bench"
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "long: it runs only with --long")
    config.addinivalue_line("markers", "gpu: it uses an NVIDIA GPU if there is one")


def pytest_runtest_setup(item):
    if item.get_closest_marker("long") and not item.config.getoption("long"):
        pytest.skip("CI has no time for this, so `./dev commands --long` runs it")
