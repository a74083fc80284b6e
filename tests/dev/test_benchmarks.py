"""Each `./dev bench`, as a quick run that checks its results. No time is judged."""

import re

import pytest
from conftest import BUILD, ROOT, attempt, run, shown_commands

NEED_A_GPU = {"coherence", "counters", "decode", "gpu", "habits", "launches", "matrices"}
USE_A_GPU = NEED_A_GPU | {"encoding"}
# One kernel is enough for these, since the command with no names runs them on every kernel.
HAVE_A_ROW_FOR_EACH_KERNEL = {"bounds", "c", "checking", "cpu", "scaling"}
SKIPPED_REPORT = re.compile(r"^Skipped ([\w-]+): (.*)\.$", re.MULTILINE)


def names_in(command):
    return {word for word in command.split()[2:] if not word.startswith("-")}


def is_in_python(name):
    return (ROOT / f"bench/python_{name}.py").exists()


@pytest.mark.long
@pytest.mark.parametrize(
    "command",
    [
        pytest.param(command, marks=[pytest.mark.gpu] if names_in(command) & USE_A_GPU else [])
        for command in shown_commands("./dev bench")
    ],
)
def test_benchmark_works(command, request):
    names = names_in(command)
    if not any(map(is_in_python, names)):
        command += " --quick rowsum" if names & HAVE_A_ROW_FOR_EACH_KERNEL else " --quick"
        if request.config.getoption("no_build"):
            command = command.replace("./dev bench", f"{BUILD}/bin/bench")
    printed = run(command)
    skipped = dict(SKIPPED_REPORT.findall(printed))
    assert set(skipped) <= NEED_A_GPU
    for name in names & set(skipped):
        pytest.skip(f"bench {name}: {skipped[name]}")
    assert re.search(r"\d\.\d|  \d+$", printed, re.MULTILINE)


def test_the_benchmarks_that_are_named_exist():
    names = {name for command in shown_commands("./dev bench") for name in names_in(command)}
    names = [name for name in names if not is_in_python(name)]
    # It stops at the first name that it does not know, before it measures anything.
    done = attempt(f"{BUILD}/bin/bench {' '.join(names)} last-of-all")
    assert names and "last-of-all" in done.stdout
