"""The flags of Apple's compiler, each by its effect."""

import json
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("INGOT_DEVICE", "cpu")


def ingot(*arguments, **options):
    return subprocess.run(["ingot", *arguments], capture_output=True, text=True, **options)


def build(source, *flags):
    Path("k.metal").write_text(source)
    done = ingot("compile", *flags, "k.metal", "-o", "k.metallib")
    assert done.returncode == 0, done.stderr


def first_value(*arguments):
    done = ingot("run", "k.metallib", "k", *arguments)
    assert done.returncode == 0, done.stderr
    return float(done.stdout.split(":")[1].split()[0])


@pytest.mark.parametrize("flag", ["-ffp-contract=off", "-fpreserve-invariance"])
def test_a_product_is_rounded_before_it_is_added(flag):
    build("kernel void k(device float* v) { v[0] = v[0] * v[0] - v[1]; }", flag)
    assert first_value(f"v={1 + 2**-12},{1 + 2**-11}") == 0


def test_a_forced_include_is_read_and_is_a_dependency():
    Path("first.h").write_text("constant int kValue = 7;")
    build("kernel void k(device int* v) { *v = kValue; }", "-include", "first.h", "-MD")
    assert first_value("v=zeros:1") == 7
    assert "first.h" in Path("k.d").read_text()


@pytest.mark.parametrize(
    ("flags", "version"),
    [
        ("-mmacosx-version-min=10.15", 220),
        ("-mmacosx-version-min=14.5", 310),
        ("-target air64-apple-macosx26.0", 400),
        ("-std=metal3.0 -mtargetos=macos15", 300),
    ],
)
def test_the_target_chooses_the_language(flags, version):
    done = ingot("compile", *flags.split(), "-E", "-P", "-", input="__METAL_VERSION__")
    assert int(done.stdout) == version


def test_the_limit_on_threads_yields_to_an_attribute():
    source = "kernel void a() {} [[max_total_threads_per_threadgroup(32)]] kernel void b() {}"
    build(source, "-fmax-total-threads-per-threadgroup=64")
    for kernel, limit in [("a", 64), ("b", 32)]:
        run = ["run", "k.metallib", kernel, "--grid", "128", "--group-size"]
        assert ingot(*run, str(limit)).returncode == 0
        assert str(limit) in ingot(*run, "128").stderr


@pytest.mark.parametrize("flag", ["-frecord-sources=flat", "-MO"])
def test_symbols_are_written_beside_the_library(flag):
    build("kernel void k() {}", flag)
    assert "kernel k" in ingot("inspect", "k.metallibsym").stdout


def test_a_bundle_is_inspected_and_is_not_taken_for_a_source():
    for name in "ab":
        Path(f"{name}.metal").write_text(f"kernel void {name}(device int* v) {{ *v = 1; }}")
    ingot("compile", "-c", "a.metal", "b.metal", check=True)
    subprocess.run(["ar", "rc", "both.metalar", "a.air", "b.air"], check=True)
    described = json.loads(ingot("inspect", "both.metalar", "--json").stdout)
    assert described["kind"] == "bundle"
    assert [function["name"] for function in described["functions"]] == ["a", "b"]
    assert "kernel b" in ingot("inspect", "both.metalar").stdout
    assert "link it into a library" in ingot("run", "both.metalar", "a", "v=0").stderr

    subprocess.run(["ar", "rc", "text.a", "a.metal"], check=True)
    assert "none of Ingot's object files" in ingot("compile", "text.a", "-o", "k.metallib").stderr
    assert not Path("k.metallib").exists()


def test_a_damaged_archive_is_refused():
    Path("cut.metalar").write_text("!<arch>\nshort")
    assert "cut short" in ingot("compile", "cut.metalar", "-o", "k.metallib").stderr


def test_the_limit_on_threads_holds_for_a_source_in_every_command():
    source = "kernel void a() {} [[max_total_threads_per_threadgroup(96)]] kernel void b() {}"
    Path("k.metal").write_text(source)
    flag = "-fmax-total-threads-per-threadgroup=64"
    functions = json.loads(ingot("inspect", "k.metal", flag, "--json").stdout)["functions"]
    assert [function["maxTotalThreadsPerThreadgroup"] for function in functions] == [64, 96]
    for command in [["run", "--grid", "96"], ["assembly"]]:
        words = [*command, "k.metal", "a", "--group-size"]
        assert ingot(*words, "96").returncode == 0
        assert ingot(*words, "64", flag).returncode == 0
        refused = ingot(*words, "96", flag)
        assert refused.returncode != 0 and "64" in refused.stderr


@pytest.mark.parametrize("flag", ["-MD", "-H", "-fsyntax-only", "-dynamiclib", "-lutil", "-MO"])
def test_a_flag_of_builds_is_refused_where_it_would_do_nothing(flag):
    Path("k.metal").write_text("kernel void k() {}")
    for command in ["run k.metal k --grid 1", "assembly k.metal k", "inspect k.metal"]:
        done = ingot(*command.split(), flag)
        assert (done.returncode, done.stderr) == (2, f"ingot: only `ingot compile` takes {flag}\n")
