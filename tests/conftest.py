import contextlib
import os
import signal
import sys
import tempfile
from subprocess import CompletedProcess

import pytest

from patina_rtos.board import built_in_boards
from patina_rtos.cli import main


@contextlib.contextmanager
def within(seconds):
    previous = signal.signal(signal.SIGALRM, lambda *_: pytest.fail(f"still running after {seconds} s"))
    signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, previous)


@pytest.fixture(scope="session")
def command():
    """Runs `patina` in this process, since a new one takes longer to start than most systems to boot.

    With `merged`, the errors are among the output. What a child prints by itself is not caught.
    """

    def run(*arguments, cwd=".", typed="", merged=False, timeout=600):
        with contextlib.ExitStack() as stack:
            stdin, stdout, stderr = (
                stack.enter_context(
                    tempfile.TemporaryFile("a+", 1, encoding="utf-8", errors="backslashreplace", newline="")
                )
                for _ in range(3)
            )
            stdin.write(typed)
            stdin.seek(0)
            with pytest.MonkeyPatch.context() as patch, within(timeout):
                patch.chdir(cwd)
                patch.setattr(sys, "stdin", stdin)
                patch.setattr(sys, "stdout", stdout)
                patch.setattr(sys, "stderr", stdout if merged else stderr)
                try:
                    status = main(list(map(str, arguments)))
                except SystemExit as ended:
                    status = ended.code
            for stream in (stdout, stderr):
                stream.seek(0)
            done = CompletedProcess(arguments, status, stdout.read(), stderr.read())
        print(done.stdout, done.stderr)  # pytest shows it if the test fails
        return done

    return run


@pytest.fixture(scope="session")
def full():
    return os.environ.get("EVIDENCE") == "full"


@pytest.fixture(scope="session")
def board_named(tmp_path_factory):
    """A board as --board takes it. "compact" has the 64 kB board's code, and room for any test."""
    compact = tmp_path_factory.mktemp("boards") / "compact.toml"
    compact.write_text(
        built_in_boards()["qemu-mps2"]
        .read_text()
        .replace("\npage_size", "\nemulated = true\ncompact = true\npage_size")
    )
    return lambda name: str(compact) if name == "compact" else name
