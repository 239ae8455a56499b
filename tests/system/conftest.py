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
def boot(tmp_path, command):
    """Builds and boots a script as a user does."""

    def run(script, *options):
        out = tmp_path / "out"
        done = command("run", script, "--out", out, "--timeout", TIMEOUT_SECONDS, *options, merged=True)
        return Run(done.returncode, done.stdout)

    return run
