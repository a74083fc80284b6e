"""gdb on a kernel, with INGOT_DEBUG."""

import os
import re
import subprocess
from pathlib import Path

import pytest

SOURCE = """struct Pair { int a; float b; };
float square(float x) {
  float product = x * x;
  return product;
}
kernel void k(device const float* x, device float* y, constant float& scale,
              uint i [[thread_position_in_grid]], uint t [[thread_position_in_threadgroup]]) {
  threadgroup float tile[4];
  float3 v = float3(x[i], 1, 2);
  Pair pair = {int(i), scale};
  tile[t] = square(v.x);
  metal::threadgroup_barrier(metal::mem_flags::mem_threadgroup);
  float sum = 0;
  for (uint j = 0; j < 4; ++j) sum += tile[j];
  y[i] = sum * pair.b + metal::simd_shuffle_xor(sum + i, 1);
}
"""
ARGUMENTS = ["k", "x=iota:8", "y=zeros:8", "scale=2", "--group-size", "4"]


@pytest.fixture
def debug(monkeypatch):
    Path("k.metal").write_text(SOURCE)
    monkeypatch.setenv("INGOT_DEBUG", "1")
    monkeypatch.setenv("INGOT_DEVICE", "cpu")

    def run(*commands, file="k.metal"):
        script = [
            word for each in ["set breakpoint pending on", *commands] for word in ["-ex", each]
        ]
        command = [
            "gdb",
            "-q",
            "-nx",
            "-batch",
            *script,
            "--args",
            "ingot",
            "run",
            file,
            *ARGUMENTS,
        ]
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        if "ptrace: Operation not permitted" in done.stdout:
            pytest.skip("This machine does not let a process trace another.")
        return done.stdout

    return run


def printed(text):
    return re.findall(r"^\$\d+ = (.*)", text, re.MULTILINE)


def test_a_breakpoint_shows_one_threads_variables_and_position(debug):
    names = ["thread_position_in_grid", "threadgroup_position_in_grid.x", "t", "x[i]", "v.x", "v.z"]
    text = debug(
        "break k.metal:15 if i == 6",
        "run",
        *(f"print {name}" for name in [*names, "pair", "tile", "sum"]),
        "continue",
    )
    assert printed(text) == [
        *["{x = 6, y = 0, z = 0}", "1", "2", "6", "6", "2"],
        *["{a = 6, b = 2}", "{16, 25, 36, 49}", "126"],
    ], text
    assert "y: 43 42 45 44 383 382 385 384" in text


def test_steps_follow_one_thread_into_a_call_and_past_a_barrier(debug):
    text = debug(
        "tbreak k.metal:11 if i == 5",
        "run",
        "step",
        "backtrace 2",
        "advance 4",
        "print product",
        "advance 12",
        *3 * ["next"],
        "print i",
        "print tile",
    )
    assert re.search(r"#0  square \(x=5\) at k.metal:3\n#1  k \(.*i=5.*\) at k.metal:11", text), (
        text
    )
    assert printed(text) == ["25", "5", "{16, 25, 36, 49}"], text


def test_a_library_needs_g_for_its_variables(debug):
    for flags, shown in [(["-g"], ["126"]), ([], [])]:
        command = ["ingot", "compile", *flags, "k.metal", "-o", "k.metallib"]
        subprocess.run(command, env={"PATH": os.environ["PATH"]}, check=True)
        text = debug("break k.metal:15", "ignore 1 7", "run", "print sum", file="k.metallib")
        assert "k.metal:15" in text.partition("hit Breakpoint")[2], text
        assert printed(text) == shown, text


@pytest.mark.parametrize("place", ["k", "k.metal:6", "k.metal:7"])
def test_a_kernel_stops_once_for_each_thread_with_its_arguments_set(debug, place):
    stop = ["print i", "print x[3]", "print thread_position_in_grid.x", "continue"]
    text = debug(f"break {place}", "run", *stop, *stop, "backtrace 2")
    assert printed(text) == ["0", "3", "0", "1", "3", "1"], text
    assert re.search(r"#0  k \(.*i=2.*\) at k.metal:9\n#1 .*ingot_entry", text), text


def test_a_function_stops_with_its_arguments_set(debug):
    text = debug("break -qualified square if x == 7", "run", "print thread_position_in_grid.x")
    assert "square (x=7) at k.metal:3" in text and printed(text) == ["7"], text


def test_calls_with_vectors_and_a_leading_loop_stop_once(debug):
    Path("k.metal").write_text("""float dot2(float2 v, int n) {
          return v.x * v.y + n;
        }
        float outer(float2 v) { return dot2(v, 3); }
        kernel void k(device float* x, device float* y, constant float& scale,
                      uint2 at [[thread_position_in_grid]]) {
          while (y[at.x] < 20)
            y[at.x] += outer(float2(at.x, scale));
        }""")
    stop = ["print at.x", "continue"]
    steps = ["delete", "next", "step", "print v.x", "step", "print v.y * n"]
    text = debug("break k", "run", *stop, *stop, "print at.x", *steps)
    assert printed(text) == ["0", "1", "2", "2", "6"], text


def test_a_kernel_of_one_line_shows_its_variables(debug):
    Path("k.metal").write_text(
        "kernel void k(device const float* x, device float* y, constant float& scale,"
        " uint i [[thread_position_in_grid]]) { y[i] = scale * x[i]; }"
    )
    text = debug("break k.metal:1", "ignore 1 5", "run", "print i", "print x[i] * scale")
    assert printed(text) == ["5", "10"], text


def test_a_library_with_only_lines_stops_at_its_first_statement(debug):
    command = ["ingot", "compile", "k.metal", "-o", "k.metallib"]
    subprocess.run(command, env={"PATH": os.environ["PATH"]}, check=True)
    text = debug("break k", "run", file="k.metallib")
    assert re.search(r"hit Breakpoint 1, k \(\) at k.metal:9", text), text
