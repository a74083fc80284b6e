"""The manual's commands that need PyTorch, which only this suite installs."""

import os
import sys
from pathlib import Path

from conftest import run


def test_the_page_with_torchrun_works(folder):
    test = Path(__file__).parents[1] / "install/test_docs.py::test_commands_work[python.md]"
    settings = {"BUILD_FOLDER": str(folder.parent), "LIBRARY_FOLDER": "lib"}
    # That test warns of each command that it skips.
    options = ["-q", "-p", "no:cacheprovider", "-W", "error::UserWarning"]
    run(sys.executable, "-B", "-m", "pytest", *options, test, env=os.environ | settings)
