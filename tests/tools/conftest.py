import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def patina(tmp_path):
    """Runs the command in a folder of its own."""

    def run(*arguments, status=0):
        command = [sys.executable, "-m", "patina_rtos", *map(str, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr and "Python Exception" not in done.stderr, done.stderr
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
