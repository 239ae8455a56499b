import subprocess
import sys

import pytest

from patina_rtos.cli import main


@pytest.fixture
def build(tmp_path):
    """Builds a script for a board, and returns the folder."""

    def run(script, board, *options, out=tmp_path / "my out"):
        assert main(["build", str(script), "--board", board, "--out", str(out), *map(str, options)]) == 0
        return out

    return run


@pytest.fixture
def boot(tmp_path):
    """`patina run`. Returns the status and the lines."""

    def run(script, *options, typed=b""):
        command = [sys.executable, "-m", "patina_rtos", "run", script, "--out", tmp_path / "run"]
        result = subprocess.run([*command, "--timeout", "60", *options], input=typed, stdout=subprocess.PIPE)
        print(result.stdout.decode())  # pytest shows it if the test fails
        return result.returncode, result.stdout.decode().splitlines()

    return run
