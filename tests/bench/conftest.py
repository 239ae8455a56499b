import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def bench():
    def run(*arguments):
        command = [sys.executable, "-m", "patina_rtos", "bench", *map(str, arguments)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600)
        print(done.stdout, done.stderr)  # pytest shows it if the test fails
        assert "Traceback" not in done.stderr
        return done

    return run
