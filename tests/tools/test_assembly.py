"""`ingot assembly`, and through it the lowering of kernels for every generation of GPU."""

import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest

GENERATIONS = [70, 75, 80, 86, 89, 90, 100, 120]
FEATURES = Path(__file__).with_name("features.metal")
ROOT = Path(__file__).parents[2]
BENCHMARKS = ROOT / "bench/kernels"
SAXPY = [BENCHMARKS / "saxpy.metal", "saxpy"]
TYPED = ["matmul", "tensor_product"]
KERNELS = [
    *([path, path.stem] for path in sorted(BENCHMARKS.glob("*.metal")) if path.stem not in TYPED),
    *([BENCHMARKS / "tensor_product.metal", f"product_{t}"] for t in ["half", "float"]),
    *([BENCHMARKS / "matmul.metal", "matmul", f"-DELEMENT={t}"] for t in ["half", "bfloat"]),
    *([FEATURES, name] for name in re.findall(r"kernel void (\w+)", FEATURES.read_text())),
]


def assembly(*arguments, status=0):
    done = subprocess.run(["ingot", "assembly", *arguments], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout if status == 0 else done.stderr


@pytest.mark.parametrize("generation", GENERATIONS)
def test_every_kernel_is_lowered_and_assembled(generation):
    texts = [assembly(*kernel, "--target", f"sm_{generation}") for kernel in KERNELS]
    assert all(re.search(rf"^\.target sm_{generation}a?\b", text, re.MULTILINE) for text in texts)
    if shutil.which("ptxas") is None:
        pytest.skip("the kernels were lowered, but ptxas is not on the PATH to assemble them")
    for kernel, text in zip(KERNELS, texts, strict=True):
        # CUDA 13 makes no code for sm_70, but still checks the instructions against `.target`.
        architecture = "90a" if ".target sm_90a" in text else max(generation, 75)
        command = ["ptxas", f"-arch=sm_{architecture}", "-O0", "-o", "/dev/null", "-"]
        done = subprocess.run(command, input=text, capture_output=True, text=True)
        assert done.returncode == 0, (kernel, done.stderr)


@pytest.mark.skipif(shutil.which("ptxas") is None, reason="ptxas is not on the PATH")
def test_the_back_ends_own_kernels_are_assembled():
    sources = list((ROOT / "src").rglob("*.ptx"))
    assert sources
    for source in sources:
        subprocess.run(["ptxas", "-arch=sm_75", "-o", "/dev/null", source], check=True)


def test_the_default_target_is_the_default_devices(monkeypatch):
    monkeypatch.setenv("INGOT_DEVICE", "cpu")
    text = assembly(*SAXPY)
    assert text == assembly(*SAXPY, "--target", "cpu")
    assert re.search("mul|fmadd" if platform.machine() == "x86_64" else "fmul|fmla", text)


def test_the_group_size_and_constants_shape_the_code(tmp_path):
    source = tmp_path / "k.metal"
    source.write_text(
        "constant uint n [[function_constant(0)]];\n"
        "kernel void k(device uint* out, uint size [[threads_per_threadgroup]]) { *out = n * size; }"
    )
    text = assembly(source, "k", "--target", "sm_80", "--group-size", "96", "--constant", "n=1001")
    assert str(96 * 1001) in text


def cpu_code(tmp_path, body):
    source = tmp_path / "k.metal"
    source.write_text(
        f"kernel void k(device float* x, uint i [[thread_position_in_grid]]) {{{body}}}"
    )
    return assembly(source, "k", "--target", "cpu", "--group-size", "64")


def test_the_cpu_unrolls_on_request_only_while_the_code_stays_small(tmp_path):
    def multiplications(rounds):
        body = f"""uint a = i;
            _Pragma("unroll") for (uint r = 0; r < {rounds}; ++r)
              _Pragma("unroll") for (uint s = 0; s < 8; ++s) a = a * (a >> 3) + r + s;
            x[i] = a;"""
        return cpu_code(tmp_path, body).count("mul")

    assert multiplications(400) < multiplications(2) < multiplications(4)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it looks for x86's instructions")
def test_a_long_private_array_stays_in_whole_vectors(tmp_path):
    body = """float sums[200];
        for (uint d = 0; d < 200; ++d) sums[d] = i;
        for (uint j = 0; j < 999; ++j)
          for (uint d = 0; d < 200; ++d) sums[d] = sums[d] * 0.5f + x[j * 200 + d];
        float total = 0;
        for (uint d = 0; d < 200; ++d) total = total * 3 + sums[d];
        x[i] = total;"""
    assert not re.search("insertps|pinsrd", cpu_code(tmp_path, body))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([*SAXPY, "--target", "sm_61"], "sm_70"),
        ([*SAXPY, "--target", "gfx90a"], "gfx90a"),
        ([*SAXPY, "--group-size", "4096"], "1024"),
        ([*SAXPY, "--constant", "absent=1"], "absent"),
        ([SAXPY[0], "absent"], "absent"),
    ],
)
def test_a_bad_request_is_explained(arguments, message):
    done = subprocess.run(["ingot", "assembly", *arguments], capture_output=True, text=True)
    assert done.returncode in (1, 2)
    assert message in done.stderr
    assert done.stdout == ""
