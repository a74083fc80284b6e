"""Runs the commands that each page shows, in order, in a folder that starts as a user's project.

A `sh` block must succeed. In a `console` block, each command must print what follows it, where an
ellipsis stands for any text, and lines that start with "(gdb)" are given to the gdb that it starts.
A block with a `title` is written to the file of that name. A page's other `python` blocks run as one
program.
"""

import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
OPTION = re.compile(r"^  (?:-\w,)?(--[a-z-]+)", re.MULTILINE)
TYPED_IN_GDB = re.compile(r"^\(gdb\) (.*)\n", re.MULTILINE)
# These build or package Ingot, or need a GPU, so they are left to tests/dev.
FOR_A_CHECKOUT = ["./dev ", "sudo ", "podman ", "ncu --"]
PROJECT = {
    "a.metal": "kernel void a() {}",
    "b.metal": "kernel void b() {}",
    "util.metal": "int helper() { return 1; }",
    "main.metal": "int helper(); kernel void k(device int* x) { *x = helper(); }",
}


def name_of(page):
    return page.name


@pytest.fixture(scope="module")
def built():
    return {}


def start_project(shell, built):
    for name, text in PROJECT.items():
        Path(name).write_text(text)
    shutil.copy(ROOT / "examples/saxpy.metal", "kernels.metal")
    shutil.copy(ROOT / "examples/saxpy.cpp", "main.cpp")
    for folder in ["examples", "tests"]:
        Path(folder).symlink_to(ROOT / folder)
    if not built:
        shell("g++ -std=c++17 main.cpp $(pkg-config --cflags --libs ingot)")
        built["a.out"] = Path("a.out").read_bytes()
    Path("a.out").write_bytes(built["a.out"])
    shell("chmod +x a.out && ingot compile kernels.metal -o default.metallib")


def check_session(shell, text):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        if typed := TYPED_IN_GDB.findall(shown):
            script = shlex.join(word for line in typed for word in ["-ex", line])
            command = command.replace("gdb ", f"gdb -nx -batch {script} ", 1)
            shown = TYPED_IN_GDB.sub("", shown)
        pattern = ".*".join(map(re.escape, re.split("…\n?", shown)))
        printed = shell(command, succeeds=None if shown else True)
        if "ptrace: Operation not permitted" in printed:
            warnings.warn("skipped gdb, which this machine does not allow", stacklevel=1)
            continue
        assert re.fullmatch(pattern, printed, re.DOTALL), f"{command}\n{printed}"


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("```(sh|console|python)", page.read_text())],
    ids=name_of,
)
def test_commands_work(shell, built, page):
    start_project(shell, built)
    if "build/bin/" in page.read_text():
        Path("build").symlink_to(os.environ["BUILD_FOLDER"])
    ran = False
    program = ""
    for language, title, text in BLOCK.findall(page.read_text()):
        # One random kernel shows that a search works.
        lines = re.sub(r"INGOT_TEST_SEEDS=\d+", "INGOT_TEST_SEEDS=1", text).splitlines()
        lines = [line for line in lines if not any(each in line for each in FOR_A_CHECKOUT)]
        if title:
            Path(title).write_text(text)
        elif language == "console":
            check_session(shell, text)
            ran = True
        elif language == "python":
            program += text
        elif "torchrun" in text and not importlib.util.find_spec("torch"):
            warnings.warn(f"{page.name}: skipped torchrun; `./dev clients` runs it", stacklevel=1)
        elif language == "sh" and lines:
            shell("\n".join(lines))
            ran = True
    if program:
        Path("page.py").write_text(program)
        shell("python page.py")
        ran = True
    assert ran


def test_the_version_is_the_projects(shell):
    version = re.search(r"Ingot VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert version in shell("ingot --version")


def test_pytest_runs_under_the_check_command(shell):
    source = "kernel void k(device uint* x, uint i [[thread_position_in_grid]]) { *x = i; }"
    call = f"ingot.compile_shader({source!r}).k(numpy.zeros(64, numpy.uint32))"
    Path("test_race.py").write_text(f"import ingot, numpy\ndef test_race(): {call}\n")
    printed = shell("ingot check -- pytest", succeeds=False)
    assert "1 passed" in printed and "data-race" in printed


def test_the_workflow_tests_a_mac_project(shell):
    workflow = (ROOT / "examples/github-workflow.yml").read_text()
    steps = re.findall(r"run: (ingot .*)", workflow)
    assert "ingot: 0 findings" in shell("\n".join(["cp -r $HERE/mac/. .", *steps]))


def test_every_option_and_setting_is_described(shell):
    manual = "".join(page.read_text() for page in PAGES)
    for command in re.findall(r"^  ([a-z]+) ", shell("ingot help"), re.MULTILINE):
        assert f"ingot {command}" in manual
        for option in OPTION.findall(shell(f"ingot {command} --help")):
            assert option in manual or option in ["--help", "--output"]
    settings = re.findall(r'"((?:INGOT|MTL)_\w+)"', (ROOT / "src/support/config.cpp").read_text())
    described = re.findall(
        r"^\| `([A-Z_]+)`", (ROOT / "docs/settings.md").read_text(), re.MULTILINE
    )
    assert sorted(settings) == sorted(described)


def test_the_sources_that_are_named_exist():
    for page in PAGES:
        for path in re.findall(r"`((?:src|stdlib|tests|tools)/[\w./]+)`", page.read_text()):
            assert (ROOT / path).exists(), page.name


def test_chart_shows_the_figures_of_today():
    drawn = subprocess.check_output([sys.executable, ROOT / "bench/chart.py"], text=True)
    assert drawn == (ROOT / "docs/performance.svg").read_text()


def test_dev_has_the_commands_shown():
    usage = subprocess.run([ROOT / "dev"], capture_output=True, text=True).stdout
    shown = {name for page in PAGES for name in re.findall(r"\./dev (\w+)", page.read_text())}
    assert shown - {"help"} == set(re.findall(r"^  (\w+)", usage, re.MULTILINE)) - {"build"}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere_in_the_installed_manual(shell, page):
    page = Path(shell("ingot prefix").strip(), "share/doc/ingot", page.relative_to(ROOT))
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
