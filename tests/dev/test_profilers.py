"""Other people's profilers, on programs that use Ingot."""

import shutil

import pytest
from conftest import BUILD, attempt, run, shown_commands

pytestmark = pytest.mark.long


@pytest.mark.gpu
@pytest.mark.parametrize("command", shown_commands("ncu "))
def test_nsight_compute_names_the_kernel(command, tmp_path):
    if not shutil.which("ncu") or attempt("nvidia-smi --list-gpus").returncode != 0:
        pytest.skip("this needs an NVIDIA GPU and Nsight Compute")
    (tmp_path / "a.out").symlink_to(BUILD / "examples/saxpy")
    done = attempt(f"INGOT_DEVICE=cuda INGOT_CACHE_SIZE=0 {command}", tmp_path)
    if "ERR_NVGPUCTRPERM" in done.stdout:
        pytest.skip("the driver does not let this user read the GPU's counters")
    assert done.returncode == 0, done.stdout
    assert 'Profiling "saxpy"' in done.stdout and "y: 1 3 5 7" in done.stdout, done.stdout


def test_perf_names_a_kernels_lines(tmp_path):
    record = "perf record --quiet --no-buildid-cache --event cpu-clock --output perf.data --"
    if (done := attempt(f"{record} true", tmp_path)).returncode != 0:
        pytest.skip(f"this machine does not let perf record: {done.stdout.strip()}")
    (tmp_path / "spin.metal").write_text(
        "kernel void spin(device float* x, uint i [[thread_position_in_grid]]) {\n"
        "  for (int n = 0; n < 100000; ++n) x[i] = metal::sin(x[i]);\n"
        "}\n"
    )
    settings = "INGOT_PERF_MAP=1 INGOT_DEVICE=cpu INGOT_CACHE_SIZE=0"
    run(f"{settings} {record} {BUILD}/bin/ingot run spin.metal spin x=ones:1024", tmp_path)
    report = run("perf report --input perf.data", tmp_path)
    run(
        "rm /tmp/perf-$(perf script --input perf.data --fields pid | sort --unique | tr -d ' ').map",
        tmp_path,
    )
    assert "spin (spin.metal:2)" in report
