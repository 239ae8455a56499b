"""Boots an image in Renode, which has models of the pins, buses and watchdogs that QEMU lacks."""

import contextlib
import os
import re
import shutil
import sys
import tempfile
import tty
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from patina_rtos import emulator
from patina_rtos.board import Board
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where
from patina_rtos.emulator_console import Callback, Console, Pipes, Uart, User

_DESCRIPTION = "renode.repl"
#: Renode says the first if a script ran to its end, and the second in any case.
_SUCCEEDED, _FINISHED = "patina-succeeded", "patina-finished"
#: Its prompt with a command's echo, its words as it starts and ends, and a GIC's valid setting for a level.
_NOISE = re.compile(
    r"^$|^\([\w-]+\)|^Renode|\[(INFO|WARNING)\]|^Starting emulation|interrupt trigger type, value 1"
)
_ERRORS_ONLY = 3
_LONG_QUANTUM_S = 0.1


def find_renode() -> str:
    """`make setup-renode` puts it beside the composer."""
    if path := shutil.which("renode", path=Path(sys.executable).parent) or shutil.which("renode"):
        return path
    raise CompositionError(Diagnostic(None, "renode is not on the PATH", "`make setup-renode` installs it"))


def _quoted(path: Path) -> str:
    if re.search(r'["\\\n\r$]', str(path)):
        raise CompositionError(Diagnostic(Where(path), "Renode cannot take a path with a quote, \\ or $"))
    return f'"{path}"'


def _description(board: Board) -> str:
    path = board.chip.folder / _DESCRIPTION
    if not path.is_file():
        message = f"Renode cannot run board {board.name}, since its chip has no {_DESCRIPTION}"
        raise CompositionError(Diagnostic(None, message, "leave out --emulator"))
    return path.read_text(encoding="utf-8-sig").replace("$timer_hz", str(board.timer_hz))


def _uart_name(board: Board, address: int) -> str:
    for name, device in board.chip.devices.items():
        if device.address == address:
            return name
    message = f"Renode has only the chip's own UARTs, and the one at {address:#x} is not among them"
    raise CompositionError(Diagnostic(None, message, "choose another `console` in the board's file"))


def _set_up(board: Board, folder: Path, uarts: Sequence[str], realtime: bool) -> Iterator[str]:
    yield f"logLevel {_ERRORS_ONLY}"
    yield "mach create"
    yield f"machine LoadPlatformDescription {_quoted(folder / _DESCRIPTION)}"
    for index, name in enumerate(uarts):
        yield f'emulation CreateUartPtyTerminal "end{index}" {_quoted(folder / f"uart{index}")} true'
        yield f"connector Connect sysbus.{name} end{index}"
    # It runs after every reset, and so stands in for a loader.
    yield f'macro reset\n"""\nsysbus LoadELF {_quoted(folder / "system.elf")}'
    if board.chip.flash:
        yield f"cpu VectorTableOffset {board.flash_base}"
    yield '"""\nrunMacro $reset'
    yield f"emulation SetAdvanceImmediately {str(not realtime).lower()}"


class _Monitor:
    """Renode's command line. After a mistake in a script, it only waits for the next command."""

    def __init__(self, renode: emulator.Emulator, folder: Path, on_remark: Callback) -> None:
        self._renode, self._script, self._on_remark = renode, folder / "orders.resc", on_remark
        self._has_succeeded, self._is_finished, self._failure = False, False, Diagnostic(None, "")

    def begin(self, commands: Sequence[str], failure: Diagnostic) -> None:
        self._has_succeeded, self._is_finished, self._failure = False, False, failure
        self._script.write_text("\n".join([*commands, f'echo "{_SUCCEEDED}"\n']), encoding="utf-8")
        orders = f'include {_quoted(self._script)}\necho "{_FINISHED}"\n'
        with contextlib.suppress(BrokenPipeError):
            os.write(self._renode.stdin, orders.encode())

    def hear(self, line: str) -> bool:
        """Renode never says that all threads wait."""
        line = line.strip()
        if line == _SUCCEEDED:
            self._has_succeeded = True
        elif line == _FINISHED and not self._has_succeeded:
            raise CompositionError(self._failure)
        elif line == _FINISHED:
            self._is_finished = True
        elif not _NOISE.search(line):
            self._on_remark(f"renode: {line}")
        return False

    def finish(self) -> None:
        with open(self._renode.stdout, "rb", buffering=0, closefd=False) as lines:
            while not self._is_finished and (line := lines.readline()):
                self.hear(line.decode(errors="replace"))
        if not self._is_finished:
            self._renode.check_time()
            reason = os.read(self._renode.stderr, 1 << 12).decode(errors="replace").strip()
            raise CompositionError(Diagnostic(None, f"Renode ended at once: {reason or 'it gave no reason'}"))


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[int]:
    fd = os.open(path, os.O_RDWR | os.O_NOCTTY)
    try:
        tty.setraw(fd)
        yield fd
    finally:
        os.close(fd)


def boot(
    elf: Path,
    board: Board,
    user: User,
    timeout: float | None,
    realtime: bool = False,
    script: Path | None = None,
    other: tuple[int, Callable[[bytes], None]] | None = None,
) -> int:
    """As `qemu.boot`. The `script` runs before the machine starts. `other` is a UART's address and reader."""
    description = _description(board)
    addresses = [board.devices[board.console].address, *(other[:1] if other else ())]
    uarts = [_uart_name(board, address) for address in addresses]
    program = find_renode()
    if script and not script.is_file():
        raise CompositionError(Diagnostic(Where(script), "there is no such file"))
    included = [f"include {_quoted(script.resolve())}"] if script else []
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="patina-")))
        (folder / _DESCRIPTION).write_text(description, encoding="utf-8")
        shutil.copyfile(elf, folder / "system.elf")
        # So it leaves no file behind, opens no socket and needs no further library.
        environment = os.environ | {"TMPDIR": str(folder), "XDG_CONFIG_HOME": str(folder)}
        environment |= {"DOTNET_EnableDiagnostics": "0", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
        command = [program, "--disable-gui", "--console", "--plain"]
        renode = stack.enter_context(emulator.start("Renode", command, timeout, environment=environment))

        monitor = _Monitor(renode, folder, user.on_remark)
        refused = Diagnostic(Where(board.chip.folder / _DESCRIPTION), "Renode cannot set up this machine")
        monitor.begin(list(_set_up(board, folder, uarts, realtime)), refused)
        monitor.finish()
        ends = [stack.enter_context(_opened(folder / f"uart{index}")) for index in range(len(uarts))]
        stopped = Diagnostic(Where(script) if script else None, "Renode stopped at a command that failed")
        # Parts and input are heard only between two quanta. Without any, long ones skip idle time faster.
        orders = included or [f'emulation SetGlobalQuantum "{_LONG_QUANTUM_S}"'] * (not realtime)
        monitor.begin([*orders, "emulation StartAll"], stopped)
        other_uart = Uart(ends[1], other[1]) if other else None
        return renode.run(Console(Pipes(ends[0], ends[0], renode.stdout), user, monitor.hear, other_uart))
