"""Builds that do not go through `./dev`. They clone this checkout, so they see its last commit."""

import re
import shutil

import pytest
from conftest import ROOT, run, shown_commands

pytestmark = pytest.mark.long
# With the compiler and the flags of `./dev`, ccache has the objects that use no precompiled header.
AS_DEV_BUILDS = {
    "CC": "clang-22",
    "CXX": "clang++-22",
    "CXXFLAGS": "-Xclang -fno-pch-timestamp",
    "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
    "CMAKE_ARGS": "-DINGOT_WERROR=ON",
}


@pytest.mark.parametrize("command", shown_commands("pip install git"))
def test_pip_builds_the_wheel(command, tmp_path, monkeypatch):
    for name, value in (AS_DEV_BUILDS | {"TMPDIR": tmp_path, "CCACHE_BASEDIR": tmp_path}).items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("INGOT_CACHE_SIZE", "0")
    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    (tmp_path / "readme.py").write_text(example[1])
    command = command.replace("<url>", ROOT.as_uri())
    run(f"python3 -m venv env; . env/bin/activate; {command} numpy; python readme.py", tmp_path)


def test_cmake_fetches_ingot_and_gcc_builds_it(tmp_path):
    def block_of(page):
        return re.search(r"```cmake.*?\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]

    fetch = block_of("docs/installing.md").replace("<url>", ROOT.as_uri())
    fetch = fetch.replace("<commit>", run("git rev-parse HEAD").strip())
    project = block_of("docs/porting.md").replace("find_package(Ingot REQUIRED)\n", fetch)
    assert "FetchContent" in project
    (tmp_path / "CMakeLists.txt").write_text(project)
    shutil.copy(ROOT / "examples/saxpy.cpp", tmp_path / "main.cpp")
    shutil.copy(ROOT / "examples/saxpy.metal", tmp_path / "kernels.metal")
    # A build type that has no flags compiles soonest.
    run("CC=gcc CXX=g++ cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=None", tmp_path)
    run("cmake --build build --parallel $(nproc) --target app", tmp_path)
    assert run("INGOT_CACHE_SIZE=0 build/app", tmp_path) == "y: 1 3 5 7\n"
    assert "conformance" not in run("ninja -C build -t targets all", tmp_path)
