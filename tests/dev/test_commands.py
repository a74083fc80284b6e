"""Each command that the other files here leave, with what makes it brief."""

import re

import pytest
from conftest import run, shown_commands

ELSEWHERE = r"\./dev bench|podman |ncu |pip install git"
# These would start the tests here again, or are what .ci/run has just run.
RUN_BY_CI = r"\./dev ((test|lint)$|commands)"
LONG = r"\./dev (arm64|clients|sanitize)|build/bin/accuracy"
# A few cases of each suite, on the processor and with the pages that docs/arm64.md suggests.
UNDER_QEMU = (
    "QEMU_CPU=cortex-a53 QEMU_PAGESIZE=16384 INGOT_TEST_SEEDS=1 "
    "GTEST_FILTER='Atomics.*:Differential.TheVectoriser*:Messages.*'"
)
OF_EACH_CLIENT = "greedy_text or tinygrad or every_function_translates or torchrun"
# What a command is changed to, so that it is brief and leaves the system alone.
CHANGES = {
    r"(\./dev fuzz \w+)": r"\1 -runs=100 -seed=1",
    r"\[TARGETS\]": "product",
    r"(\./dev arm64 test) \[ARGS\]": rf"{UNDER_QEMU} \1 --verbose",
    r"(\./dev clients)$": rf"\1 -k '{OF_EACH_CLIENT}'",
    r"PREFIX$": "$SCRATCH && $SCRATCH/bin/ingot devices",
    r"sudo apt install": "apt install --simulate",
    r"pip install": "python3 -m venv $SCRATCH && $SCRATCH/bin/pip install",
}


@pytest.mark.parametrize(
    "command",
    [
        pytest.param(command, marks=[pytest.mark.long] if re.match(LONG, command) else [])
        for command in shown_commands()
        if not re.match(ELSEWHERE, command)
    ],
)
def test_command_works(command, tmp_path):
    if re.match(RUN_BY_CI, command):
        pytest.skip(f"{command}: it runs these tests, or .ci/run runs it before them")
    for pattern, replacement in CHANGES.items():
        command = re.sub(pattern, replacement, command)
    printed = run(f"SCRATCH={tmp_path}; {command}")
    assert "No tests were found" not in printed
    assert "[  PASSED  ] 0 tests" not in printed
