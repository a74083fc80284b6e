"""The Containerfile, on a base image that is made here, so that no registry is needed."""

import re
import shutil

import pytest
from conftest import ROOT, attempt, run, shown_commands


@pytest.fixture
def engine(tmp_path, monkeypatch):
    """Gives Podman a store of its own, which leaves the user's images alone."""
    settings = tmp_path / "storage.conf"
    settings.write_text(
        f'[storage]\ndriver = "overlay"\ngraphroot = "{tmp_path}/store"\nrunroot = "{tmp_path}/run"\n'
    )
    monkeypatch.setenv("CONTAINERS_STORAGE_CONF", str(settings))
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
