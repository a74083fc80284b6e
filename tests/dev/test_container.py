"""The Containerfile, on a base image that is made here, so that no registry is needed."""

import re
import shlex
import shutil
import tempfile
from pathlib import Path

import pytest
from conftest import ROOT, attempt, run, shown_commands


@pytest.fixture
def folder():
    """Podman refuses a path of over 50 characters, which pytest's own may have."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        yield Path(name)


@pytest.fixture
def engine(folder, monkeypatch):
    """Gives Podman a store of its own, which leaves the user's images alone."""
    podman = shutil.which("podman")
    if podman is None:
        pytest.skip("Podman is not installed")
    # Without root, Podman ignores the folders in a storage.conf, but it always obeys these flags.
    store = [f"--{flag}={folder / flag}" for flag in ("root", "runroot", "tmpdir")]
    wrapper = folder / "bin/podman"
    wrapper.parent.mkdir()
    wrapper.write_text(f'#!/bin/sh\nexec {shlex.join([podman, *store])} "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", str(wrapper.parent), prepend=":")
    base = re.search(r"^FROM (\S+)", (ROOT / "Containerfile").read_text(), re.MULTILINE)[1]
    made = attempt(f"mmdebstrap --quiet --variant=minbase bookworm | podman import - {base}")
    if made.returncode != 0:
        pytest.skip(f"this machine cannot make an image: {made.stdout.strip()}")
    try:
        if (done := attempt(f"podman run --rm --pull=never {base} true")).returncode != 0:
            pytest.skip(f"this machine cannot run containers: {done.stdout.strip()}")
        yield
    finally:
        run("podman rmi --all --force")


@pytest.mark.long
@pytest.mark.usefixtures("engine")
def test_the_image_builds_a_mac_project(tmp_path):
    build, use = shown_commands("podman ")
    project = shutil.copytree(ROOT / "tests/install/mac", tmp_path / "project")
    run(build.replace("podman build", "podman build --pull-never"))
    run(use, project)
    run(use.replace("ingot env -- make", "./squares"), project)
