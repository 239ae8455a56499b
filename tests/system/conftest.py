import subprocess
import sys
from dataclasses import dataclass

import pytest

TIMEOUT_SECONDS = 120


@dataclass
class Run:
    status: int
    output: str

    @property
    def lines(self):
        return self.output.splitlines()

    def said_by(self, component):
        prefix = f"[{component}] "
        return [line.removeprefix(prefix) for line in self.lines if line.startswith(prefix)]


@pytest.fixture
def boot(tmp_path):
    """Builds and boots a script as a user does."""

    def run(script, *options):
        command = [sys.executable, "-m", "patina_rtos", "run", script, "--out", tmp_path / "out"]
        result = subprocess.run(
            [*command, "--timeout", str(TIMEOUT_SECONDS), *options],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        print(result.stdout)  # pytest shows it if the test fails
        return Run(result.returncode, result.stdout)

    return run
