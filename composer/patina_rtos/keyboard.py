"""Standard input, key by key, with the terminal put back as it was afterwards."""

import contextlib
import os
import signal
import sys
import termios
from collections.abc import Iterator
from pathlib import Path
from types import FrameType

_ENDING_SIGNALS = (signal.SIGHUP, signal.SIGQUIT, signal.SIGTERM)
_LOCAL_MODES, _CONTROLS = 3, 6  # in what tcgetattr() gives


@contextlib.contextmanager
def keyboard() -> Iterator[int | None]:
    """The descriptor to read, if there is one. Ctrl-C and Ctrl-Z still go to this process."""
    try:
        fd = sys.stdin.fileno()
    except (AttributeError, ValueError):  # It is closed, or is no file.
        yield None
        return
    if not os.isatty(fd):
        yield fd
    elif _is_in_background(fd):  # A read would stop the process.
        yield None
    else:
        with _without_line_editing(fd):
            yield fd


def is_unattended() -> bool:
    """Is standard input closed, or the null device?"""
    try:
        return os.path.samestat(os.fstat(sys.stdin.fileno()), Path(os.devnull).stat())
    except (AttributeError, ValueError):
        return True


def _is_in_background(fd: int) -> bool:
    try:
        return os.tcgetpgrp(fd) != os.getpgrp()
    except OSError:  # It is not this process's controlling terminal.
        return False


@contextlib.contextmanager
def _without_line_editing(fd: int) -> Iterator[None]:
    before, direct = termios.tcgetattr(fd), termios.tcgetattr(fd)
    direct[_LOCAL_MODES] &= ~(termios.ICANON | termios.ECHO | termios.IEXTEN)
    direct[_CONTROLS][termios.VMIN], direct[_CONTROLS][termios.VTIME] = 1, 0

    def set_modes(*, is_direct: bool) -> None:
        with contextlib.suppress(termios.error):  # The terminal may have gone.
            if not _is_in_background(fd):
                termios.tcsetattr(fd, termios.TCSANOW, direct if is_direct else before)

    def end(number: int, _frame: FrameType | None) -> None:
        sys.exit(128 + number)

    def suspend(_number: int, _frame: FrameType | None) -> None:
        set_modes(is_direct=False)
        os.kill(os.getpid(), signal.SIGSTOP)

    handlers = {number: end for number in _ENDING_SIGNALS if signal.getsignal(number) != signal.SIG_IGN}
    with contextlib.ExitStack() as undo:
        for number, handler in handlers.items():
            undo.callback(signal.signal, number, signal.signal(number, handler))
        undo.callback(set_modes, is_direct=False)
        undo.callback(signal.signal, signal.SIGTSTP, signal.signal(signal.SIGTSTP, suspend))
        resumed = signal.signal(signal.SIGCONT, lambda _number, _frame: set_modes(is_direct=True))
        undo.callback(signal.signal, signal.SIGCONT, resumed)
        set_modes(is_direct=True)
        yield
