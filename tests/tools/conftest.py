import shutil
from pathlib import Path

import pytest


@pytest.fixture
def patina(tmp_path, command):
    """Runs the command in a folder of its own."""

    def run(*arguments, status=0):
        done = command(*arguments, cwd=tmp_path)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture(params=["qemu-zynq", "qemu-mps2", "qemu-mps2-64k"])
def board(request):
    return request.param


@pytest.fixture
def waits(tmp_path):
    """The system beside this file, in a folder whose name must be quoted."""
    source = Path(__file__).with_name("waits")
    return shutil.copytree(source, tmp_path / "it's, a systém", ignore=shutil.ignore_patterns("build"))
