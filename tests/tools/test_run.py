"""`ingot run`, with NumPy as the source of files and of expected values."""

import json
import os
import pty
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

KERNELS = Path(__file__).with_name("kernels.metal")
SAXPY = ["saxpy", "x=iota:4", "y=ones:4", "a=2"]
DTYPES = {
    "bool": "?",
    "char": "i1",
    "uchar": "u1",
    "short": "i2",
    "ushort": "u2",
    "int": "i4",
    "uint": "u4",
    "long": "i8",
    "ulong": "u8",
    "half": "f2",
    "float": "f4",
}


def run(*arguments, file=KERNELS, status=0):
    done = subprocess.run(["ingot", "run", file, *arguments], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout if status == 0 else done.stderr


def test_lanes_take_a_lock_under_bounds_checks(monkeypatch):
    monkeypatch.setenv("INGOT_DEVICE", "cpu")
    monkeypatch.setenv("INGOT_CPU_TIME_LIMIT_MS", "60000")
    Path("lock.metal").write_text("""using namespace metal;
        kernel void k(device atomic_uint* lock, device uint* n, uint i [[thread_position_in_grid]]) {
          while (atomic_exchange_explicit(lock + i / 20, 1, memory_order_relaxed) != 0) {}
          n[i / 20] += 1;
          atomic_store_explicit(lock + i / 20, 0, memory_order_relaxed);
        }""")
    run("k", "lock=0,0", "n=0,0", "--grid", "32", "--expect", "n=20,12", file="lock.metal")


def copied(kind, count):
    run(f"copy_{kind}", "in=in.npy", f"out=zeros:{count}", "--save", "out=out.npy")
    return np.load("out.npy")


def test_outputs_are_printed():
    assert run(*SAXPY) == "y: 1 3 5 7\n"
    assert run("saxpy", "x=1.5,-2", "y=0,0.25", "a=-2", "--print", "x", "--print", "y") == (
        "x: 1.5 -2\ny: -3 4.25\n"
    )


def test_a_long_output_is_abridged_unless_it_is_asked_for():
    arguments = ["copy_int", "in=iota:100", "out=zeros:100"]
    assert " 15 ... 68 more ... 84 " in run(*arguments)
    assert run(*arguments, "--print", "out").split()[1:] == [str(i) for i in range(100)]


def test_a_library_runs_like_its_source():
    subprocess.run(["ingot", "compile", KERNELS, "-o", "k.metallib"], check=True)
    assert run(*SAXPY, file="k.metallib") == "y: 1 3 5 7\n"


@pytest.mark.parametrize("kind", DTYPES)
@pytest.mark.parametrize("endianness", "<>")
def test_each_type_loads_and_saves_exactly(kind, endianness):
    dtype = np.dtype(endianness + DTYPES[kind])
    limits = {"b": None, "f": np.finfo}.get(dtype.kind, np.iinfo)
    values = np.array([limits(dtype).min, limits(dtype).max, 1] if limits else [1, 0, 1], dtype)
    np.save("in.npy", values)
    result = copied(kind, 3)
    assert result.dtype == dtype.newbyteorder("=")
    assert result.tolist() == values.tolist()


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("order", "CF")
def test_every_version_and_order_gives_rows(version, order):
    values = np.arange(24, dtype=np.int32).reshape(2, 3, 4).copy(order)
    with open("in.npy", "wb") as file:
        np.lib.format.write_array(file, values, version)
    np.testing.assert_array_equal(copied("int", "2x3x4"), values, strict=True)


def test_files_leave_out_padding_and_hold_bfloat_as_float():
    points = np.arange(6, dtype=np.float32).reshape(2, 3)
    np.save("in.npy", points)
    np.testing.assert_array_equal(copied("float3", 2), points, strict=True)
    np.save("in.npy", np.float32([1.5, 257, 259]))
    assert copied("bfloat", 3).tolist() == [1.5, 256, 260]


def test_structs_of_mixed_types_are_loaded_as_they_are_saved():
    Path("k.metal").write_text("""struct P { char c; float f; long n; };
        kernel void k(device P* p, uint i [[thread_position_in_grid]]) {
          p[i].c -= 1; p[i].f /= 2; p[i].n *= 3;
        }""")
    run("k", "p=1,3,5,-7,0.5,10000000001", "--save", "p=p.npy", file="k.metal")
    run("k", "p=p.npy", "--save", "p=p.npy", file="k.metal")
    assert np.load("p.npy").tolist() == [[-1, 0.75, 45], [-9, 0.125, 90000000009]]
    for row, cause in [
        ([1.5, 0, 0], "p.npy[0].c: 1.5 does not fit the type char"),
        ([0, 1e39, 0], "too large for the type float"),
        ([0, 0, 2.0**53], "p.npy[0].n: float64 rounds"),
        ([0.0, 0], "takes 3 numbers"),
        ([0, 0, 0], "give a float64 for each"),
    ]:
        np.save("p.npy", np.array(row))
        assert cause in run("k", "p=p.npy", file="k.metal", status=2)


def test_wide_integers_in_structs_of_mixed_types_are_saved_exactly():
    Path("k.metal").write_text("""struct P { float f; long n; ulong u; };
        kernel void k(device P* p) { p->n -= 1; p->u += 1; }""")
    run("k", f"p=0.5,{-(2**53)},{2**64 - 3}", "--save", "p=p.npy", file="k.metal")
    run("k", "p=p.npy", "--save", "p=p.npy", file="k.metal")
    [[f, n, u]] = np.load("p.npy")
    assert (f, int(n), int(u)) == (0.5, -(2**53) - 2, 2**64 - 1)
    start = f"p=0.5,{-(2**53) - 1},{2**64 - 2}"
    run("k", start, "--expect", "p=p.npy", "--rtol", "0", "--atol", "0", file="k.metal")


def test_a_scalar_file_is_one_element():
    np.save("a.npy", np.float32(3))
    assert run("saxpy", "x=1,2", "y=zeros:2", "a=a.npy") == "y: 3 6\n"


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.zeros(4), "holds float64, not float32: save it with .astype('float32')"),
        (np.zeros(4, np.complex64), "has the dtype '<c8'"),
        (np.array(["text"]), "has the dtype '<U4'"),
        (np.array([None]), "has the dtype '|O'"),
        (np.zeros(4, "f4,i4"), "structured array"),
        (np.zeros(0, np.float32), "needs at least 4 bytes"),
    ],
)
def test_an_unsuitable_array_is_refused(array, cause):
    np.save("in.npy", array)
    assert cause in run("copy_float", "in=in.npy", "out=zeros:4", status=2)


def test_a_damaged_file_is_refused():
    np.save("in.npy", np.zeros(4, np.float32))
    whole = Path("in.npy").read_bytes()
    np.savez("both.npz", np.zeros(4))
    for contents, cause in [
        (b"", "is not a .npy file"),
        (whole[:9], "ends within its header"),
        (whole[:60], "ends within its header"),
        (whole[:-1], "has 15 bytes of data"),
        (whole + b"more", "has 20 bytes of data"),
        (whole[:6] + b"\x09" + whole[7:], "version 9"),
        (whole.replace(b"shape", b"sh  e"), "damaged header"),
        (
            whole.replace(b"(4,), }" + b" " * 22, b"(4611686018427387908, 4,), } "),
            "16 bytes of data",
        ),
        (Path("both.npz").read_bytes(), ".npz archive"),
    ]:
        Path("in.npy").write_bytes(contents)
        assert cause in run("copy_float", "in=in.npy", "out=zeros:4", status=2)


def test_random_follows_its_seed():
    run("copy_float", "in=random:5:42", "out=zeros:5", "--save", "out=out.npy")
    words = np.random.RandomState(42).randint(0, 2**32, 5, np.uint32)
    assert np.load("out.npy").tolist() == ((words >> 8) / 2**24).tolist()


def test_a_struct_is_given_whole_or_by_member():
    expected = "points: (9, 6, 1) (6, 0, -8)\n"
    points = "points=1,2,3,4,5,6"
    assert run("affine", "map=1,1,2,3,10", points) == expected
    assert run("affine", "map.scale=1,2,3", "map.offset=10", "map.negates=1", points) == expected


def test_grids_and_constants():
    common = ["places", "out=zeros:8", "--constant", "stride=10", "--group-size", "2,1"]
    assert run(*common, "--grid", "4,2") == "out: 0 0 1 1 10 10 11 11\n"
    assert run(*common, "--groups", "1,4") == "out: 0 0 10 10 20 20 30 30\n"


def test_threadgroup_memory():
    assert run("reverse", "values=iota:5", "tile=5") == "values: 4 3 2 1 0\n"


def test_expect_has_a_tolerance_for_floats_alone():
    run(*SAXPY, "--expect", "y=1,3,5,7.00001")
    assert re.search(
        r"y\[2\] is 5 on \w+.*, but 5.5 was expected; 2 of 4 numbers differ",
        run(*SAXPY, "--expect", "y=1,3,5.5,7.5", status=1),
    )
    run(*SAXPY, "--expect", "y=1,3,5.5,7.5", "--atol", "0.5")
    run(*SAXPY, "--expect", "y=1,3,5.5,7.5", "--rtol", "0.1")
    run("copy_int", "in=1000000", "out=0", "--expect", "out=1000001", "--rtol", "1", status=1)
    np.save("y.npy", np.arange(4) * 2.0 + 1)
    run(*SAXPY, "--expect", "y=y.npy")


@pytest.mark.parametrize(
    ("kind", "near", "far"),
    [("float", 1.000005, 1.00002), ("half", 1.001, 1.004), ("bfloat", 1.008, 1.04)],
)
def test_the_tolerance_follows_the_type(kind, near, far):
    Path("k.metal").write_text(f"kernel void k(device {kind}* y) {{ *y = {kind}(1); }}")
    run("k", "y=0", "--expect", f"y={near}", file="k.metal")
    run("k", "y=0", "--expect", f"y={far}", file="k.metal", status=1)


def test_the_largest_error_has_a_row_and_a_column():
    wanted = 2 * np.arange(12, dtype="f4").reshape(3, 4) + 1
    wanted[0, 1] += 0.25
    wanted[2, 1] -= 3
    np.save("wanted.npy", wanted)
    arguments = ["saxpy", "x=iota:3x4", "y=ones:3x4", "a=2", "--expect", "y=wanted.npy"]
    assert "largest error is 3, at y[9], in row 2 and column 1" in run(
        *arguments, "--json", "out.json", status=1
    )
    result = json.loads(Path("out.json").read_text())
    (comparison,) = result["comparisons"]
    assert (result["passed"], comparison["differing"]) == (False, 2)
    assert comparison["largestError"] == {
        "error": 3,
        "index": 9,
        "position": [2, 1],
        "got": 19,
        "expected": 16,
    }


def test_json_goes_to_stdout_by_default():
    assert json.loads(run(*SAXPY, "--json"))["outputs"]["y"]["values"] == [1, 3, 5, 7]


def test_normal_inputs_have_the_standard_distribution():
    run("saxpy", "x=normal:40000", "y=zeros:40000", "a=1", "--save", "y=y.npy")
    y = np.load("y.npy")
    # The mean's own standard deviation is 0.005.
    assert (y.mean(), y.std(), (abs(y) < 1).mean()) == pytest.approx((0, 1, 0.6827), abs=0.02)


def test_with_no_kernel_named_they_are_listed():
    assert re.search(r"^saxpy: x \(device float\), y ", run(), re.MULTILINE)


def test_a_kernel_can_log_and_assert():
    Path("k.metal").write_text("""#include <metal_stdlib>
        #include <metal_logging>
        kernel void k(device float* y) {
          metal::os_log_default.log("y is %.1f", *y);
          assert(*y > 5);
        }""")
    run("k", "y=6", file="k.metal")
    text = run("k", "y=2", file="k.metal", status=1)
    assert "y is 2.0" in text
    assert re.search(r"assertion: .*`\*y > 5`.*\n  at k.metal:5", text)


def test_help_and_suggestions():
    def ingot(*words):
        return subprocess.run(["ingot", *words], capture_output=True, text=True)

    assert ingot("help").stdout == ingot("--help").stdout != ""
    for command in ["check", "compile", "lsp"]:
        assert ingot("help", command).stdout == ingot(command, "--help").stdout != ""
    done = ingot("chekc")
    assert (done.returncode, "did you mean `ingot check`?" in done.stderr) == (2, True)


def test_timing_leaves_the_result_of_one_run():
    assert re.fullmatch(r"[\d.]+ ms on .*runs\ny: 1 3 5 7\n", run(*SAXPY, "--time"))


def test_check_finds_a_race():
    arguments = ["reverse", "values=iota:64", "tile=64", "--check"]
    assert run(*arguments).startswith("values: 63 62 ")
    assert "data-race" in run(*arguments, "-D", "RACES", status=1)


def test_compare_runs_on_a_second_device():
    assert re.search("y on .* is as on cpu", run(*SAXPY, "--compare"))


def test_a_buffer_that_is_short_for_the_grid_is_reported():
    message = run("saxpy", "x=iota:3", "y=ones:4", "a=2", status=1)
    assert "out-of-bounds" in message
    assert "kernels.metal:6" in message


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["saxby"], "has no kernel saxby: it has saxpy, "),
        ([*SAXPY, "z=1"], "no argument z: it has x (device float), y (device float), a (constant"),
        (SAXPY[:-1], "argument a (constant float) has no value"),
        ([*SAXPY, "a=3"], "given twice"),
        ([*SAXPY, "a"], "'a' is not NAME=VALUE"),
        (["saxpy", "a=two"], "'two'"),
        (["saxpy", "x=range:4"], "the generators are"),
        (["saxpy", "x=zeros:0"], "a size cannot be 0"),
        (["saxpy", "x=zeros:99999999999x99999999999"], "over the limit of 2 GiB"),
        (["copy_uchar", "in=256"], "256"),
        (["copy_int", "in=1.5"], "1.5"),
        (["affine", "map.shift=1"], "the members are .negates .scale .offset"),
        (["affine", "map.scale=1,2"], ".scale takes 3 numbers, not 2"),
        (["affine", "points=1,2"], "3 numbers"),
        (["places", "stride=1"], "write --constant stride=1"),
        (["places", "--constant", "step=1"], "it uses stride (int)"),
        (["reverse", "values=iota:4"], "tile (threadgroup int) has no value"),
        ([*SAXPY, "--expect", "y=1,2"], "the buffer has 4 numbers, not 2"),
        ([*SAXPY, "--print", "z"], "no buffer z"),
        ([*SAXPY, "--grid", "1,1,1,1"], "at most three"),
        ([*SAXPY, "--group-size", "2048"], "1024"),
    ],
)
def test_mistakes_are_explained(arguments, cause):
    assert cause in run(*arguments, status=2)


def test_a_terminal_shows_progress():
    os.mkfifo("slow.h")
    Path("slow.metal").write_text('#include "slow.h"\nkernel void k(device int* out) { *out = 7; }')
    terminal, its_end = pty.openpty()
    command = ["ingot", "run", "slow.metal", "k", "out=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=its_end, text=True) as process:
        os.close(its_end)
        assert b"slow.metal" in os.read(terminal, 1000)
        Path("slow.h").write_text("")
        assert process.stdout.read() == "out: 7\n"


@pytest.mark.parametrize(
    "command", ["devices", "compile", "inspect", "run", "check", "trace", "report"]
)
def test_help_has_an_example(command):
    text = subprocess.run(["ingot", command, "--help"], capture_output=True, text=True).stdout
    assert re.search(rf"Examples?:\s.*ingot {command}", text)
