"""An emulator's process, which never outlives its caller."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence

from patina_rtos.emulator_console import Console

_PR_SET_PDEATHSIG = 1
_EXIT_DELAY = 1.0  # seconds, for it to close its logs


class Emulator:
    def __init__(self, name: str, process: subprocess.Popen[bytes], timeout: float | None) -> None:
        assert process.stdin and process.stdout and process.stderr
        self.stdin, self.stdout, self.stderr = (
            process.stdin.fileno(),
            process.stdout.fileno(),
            process.stderr.fileno(),
        )
        self._name, self._process, self._timeout, self._has_expired = name, process, timeout, False

    def expire(self) -> None:
        self._has_expired = True
        self._process.kill()

    def check_time(self, last_reboot: str = "") -> None:
        if self._has_expired:
            rebooted = f", since {last_reboot}" * bool(last_reboot)
            raise TimeoutError(f"the system was still running after {self._timeout:g} s{rebooted}")

    def run(self, console: Console, debugged: bool = False) -> int:
        """Until the system ends, and gives its status."""
        status = console.relay()
        if status is not None:
            self._process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_DELAY)
        self._process.kill()  # a stuck one ignores SIGTERM
        code = self._process.wait()
        if status is not None:
            return status
        if debugged and code == 0:
            return 0
        self.check_time(console.last_reboot)
        console.on_remark(f"patina: {self._name} stopped with status {code} before the system ended")
        return code if code > 0 else 1


@contextlib.contextmanager
def start(
    name: str,
    command: Sequence[str],
    timeout: float | None,
    fds: Sequence[int] = (),
    environment: Mapping[str, str] | None = None,
) -> Iterator[Emulator]:
    pipe = subprocess.PIPE
    # In a session of its own, so that Ctrl-C reaches only this process, which then cleans up.
    with subprocess.Popen(
        command,
        bufsize=0,
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        pass_fds=fds,
        env=environment,
        start_new_session=True,
        preexec_fn=tether(),
    ) as process:
        emulator = Emulator(name, process, timeout)
        # A thread, so that the limit also holds while a line is blocked on a full pipe.
        watchdog = threading.Timer(min(timeout or 0, threading.TIMEOUT_MAX), emulator.expire)
        try:
            if timeout is not None:
                watchdog.start()
            yield emulator
        finally:
            watchdog.cancel()
            process.kill()


def tether() -> Callable[[], None] | None:
    """Has Linux kill the child when this process dies, even of SIGKILL."""
    if sys.platform != "linux":
        return None
    prctl, parent = ctypes.CDLL(None).prctl, os.getpid()

    def in_child() -> None:
        prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:  # it died before the request was in place
            os._exit(1)

    return in_child
