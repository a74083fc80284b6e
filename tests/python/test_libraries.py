"""Sources, files, options and compile errors."""

import pickle
import subprocess

import ingot
import numpy as np
import pytest

SOURCE = "kernel void k(device int* out) { *out = VALUE; }"


def result_of(kernel):
    out = np.zeros(1, np.int32)
    kernel(out)
    return out[0]


def test_macros_includes_and_constants(tmp_path):
    (tmp_path / "value.h").write_text("constant int base [[function_constant(0)]];")
    lib = ingot.compile_shader(
        f'#include "value.h"\n{SOURCE}',
        macros={"VALUE": "(base + FLAG)", "FLAG": True},
        include_dirs=[tmp_path],
        constants={"base": 40},
    )
    assert result_of(lib.k) == 41
    assert result_of(lib.k.with_constants(base=1)) == 2
    assert result_of(pickle.loads(pickle.dumps(lib.k.with_constants(base=2)))) == 3


@pytest.mark.parametrize(("mode", "is_fast"), [("safe", 0), ("fast", 1)])
def test_the_math_mode(mode, is_fast):
    source = f"#ifdef __FAST_MATH__\n#define VALUE 1\n#else\n#define VALUE 0\n#endif\n{SOURCE}"
    assert result_of(ingot.compile_shader(source, math_mode=mode).k) == is_fast


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf", b"// caf\xe9\r\n"])
def test_a_file_and_its_library_load_alike(tmp_path, start):
    source = tmp_path / "a é.metal"
    source.write_bytes(start + b'#include "b.h"\r\n' + SOURCE.encode())
    (tmp_path / "b.h").write_text("#define VALUE 5")
    subprocess.run(["ingot", "compile", source, "-o", tmp_path / "a.metallib"], check=True)
    assert result_of(ingot.load(source).k) == result_of(ingot.load(tmp_path / "a.metallib").k) == 5


def test_a_damaged_or_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError):
        ingot.load(tmp_path / "none.metal")
    (tmp_path / "a.metal").write_text("kernel void k() {}")
    whole = subprocess.check_output(["ingot", "compile", tmp_path / "a.metal", "-o", "-"])
    (tmp_path / "cut.metallib").write_bytes(whole[:-10])
    with pytest.raises(ingot.Error, match=r"cut\.metallib"):
        ingot.load(tmp_path / "cut.metallib")


def test_a_compile_error_shows_its_line():
    with pytest.raises(ingot.CompileError, match=r"(?s)program_source:2:\d+: error.*out = VALUE"):
        ingot.compile_shader(f"\n{SOURCE}")


def test_a_warning_is_a_warning():
    with pytest.warns(ingot.KernelWarning, match="careful"):
        ingot.compile_shader("#warning careful")


def test_kernels_are_attributes_and_items(lib):
    assert lib.saxpy is lib["saxpy"]
    assert "fill_int" in lib and "fill_int" in dir(lib)
    assert (lib.saxpy.max_threads_per_threadgroup, lib.saxpy.thread_execution_width) == (1024, 32)
    with pytest.raises(AttributeError, match="has no kernel saxby: it has saxpy"):
        _ = lib.saxby


def test_a_flag_limits_the_threads_of_a_source():
    flags = ["-DVALUE=1", "-fmax-total-threads-per-threadgroup=64"]
    assert ingot.compile_shader(SOURCE, flags=flags).k.max_threads_per_threadgroup == 64


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-c"], "only `ingot compile` takes -c"),
        (["-o", "k.metallib"], "only `ingot compile` takes -o"),
        (["-D", "A", "B"], "'B' is not a flag"),
    ],
)
def test_a_flag_that_would_do_nothing_is_refused(flags, cause):
    with pytest.raises(ingot.ArgumentError, match=cause):
        ingot.compile_shader(SOURCE, macros={"VALUE": 1}, flags=flags)
