import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture
def boot(tmp_path, command):
    """Gives the console's lines."""

    def run(name, *options, status=0):
        done = command("run", HERE / name, "--out", tmp_path / "out", "--timeout", 120, *options, merged=True)
        assert done.returncode == status and "FAILED" not in done.stdout and "warning: " not in done.stdout
        return done.stdout.splitlines()

    return run


@pytest.fixture
def on_linux(tmp_path):
    """Compiles one file for the host, runs it in an empty folder, and gives its lines."""

    def run(source):
        program, folder = tmp_path / "program", tmp_path / "empty"
        folder.mkdir()
        subprocess.run(["gcc", "-pthread", HERE / source, "-o", program], check=True)
        done = subprocess.run([program], cwd=folder, input="", capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, done.stdout
        return done.stdout.splitlines()

    return run
