"""Boots an image in QEMU."""

import re
import socket
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from patina_rtos import emulator
from patina_rtos.board import Board, emulated_boards
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where
from patina_rtos.emulator_console import Callback, Console, Pipes, Uart, User, print_remark
from patina_rtos.tools import find_tool

_HARMLESS = re.compile(r"warning: nic \S+ has no peer|Terminated via GDBstub")
_NO_TIMERS = "icount sleep disabled and no active timers"


class Attachment(NamedTuple):
    """Something that is plugged into the board."""

    arguments: Sequence[str]
    fds: Sequence[int] = ()  # that they name


NO_NETWORK = Attachment(("-nic", "none"))


def boot(
    elf: Path,
    board: Board,
    *,
    on_line: Callback,
    timeout: float | None = None,
    realtime: bool = False,
    icount_shift: int = 0,
    extra_args: Sequence[str] = (),
    extra_fds: Sequence[int] = (),
    network: Attachment = NO_NETWORK,
    storage: Attachment | None = None,
    stdin: int | None = None,
    has_reader: bool = False,
    on_partial: Callback | None = None,
    on_other_uart: Callable[[bytes], None] | None = None,
    other_address: int | None = None,
    debugged: bool = False,
    on_remark: Callback = print_remark,
) -> int:
    """Run the system to its end and return its status, from 0 to 255.

    `on_line` gets every console line without its ending. `on_partial` gets a line so far when the
    guest pauses in the middle of it. The guest's console reads the file descriptor `stdin`.
    With `on_other_uart`, that gets what the UART at `other_address` sends, or else the first that is not
    the console, and `stdin` goes there instead.
    If the console `has_reader`, `stdin` goes to it all the same, and its end is sent as Ctrl-D,
    to each boot.
    `on_remark` gets what QEMU itself has to say, and the news that it stopped early.
    If it is `debugged`, the debugger may end QEMU early, which gives 0.
    Raises TimeoutError after `timeout` seconds of the host's time.
    """
    our_end, qemus_end = socket.socketpair()
    other_uart = Uart(our_end.fileno(), on_other_uart) if on_other_uart else None
    passed = [qemus_end.fileno()] if other_uart else []
    if storage:  # If the guest ended QEMU itself, its last writes could still be on their way to the file.
        board, extra_args = replace(board, semihosting=False), [*extra_args, *storage.arguments]
    command = command_line(
        elf, board, realtime, icount_shift, *passed, network=network, other_address=other_address
    )

    def on_message(line: str) -> bool:
        if _NO_TIMERS not in line and not _HARMLESS.search(line):
            on_remark(line)
        return _NO_TIMERS in line

    fds = [*passed, *extra_fds, *network.fds]
    with our_end, qemus_end, emulator.start("QEMU", [*command, *extra_args], timeout, fds) as qemu:
        user = User(on_line, on_partial, on_remark, stdin, has_reader)
        return qemu.run(
            Console(Pipes(qemu.stdout, qemu.stdin, qemu.stderr), user, on_message, other_uart), debugged
        )


def command_line(
    elf: Path,
    board: Board,
    realtime: bool = False,
    icount_shift: int = 0,
    other_fd: int | None = None,
    *,
    network: Attachment = NO_NETWORK,
    other_address: int | None = None,
) -> list[str]:
    chip = board.chip
    if not chip.facts.emulator:
        message = f"QEMU cannot run board {board.name}, since its chip has no `emulator`"
        raise CompositionError(Diagnostic(Where(chip.folder / "chip.toml"), message, "use `patina build`"))
    if chip.facts.emulator.timer_hz not in (None, board.timer_hz):
        message = f"board {board.name} cannot keep time in QEMU, whose timer counts at another rate"
        others = " or ".join(each.name for each in emulated_boards(board.cpu) if each.chip.name == chip.name)
        hint = "use `patina run --emulator renode`" + f", or the board {others}" * bool(others)
        raise CompositionError(Diagnostic(None, message, hint))
    command = [find_tool("qemu-system-arm"), "-M", chip.facts.emulator.qemu_machine]
    if chip.flash:  # Reset stands in for a loader below `flash_base`.
        command += ["-global", f"armv7m.init-nsvtor={board.flash_base}"]
    else:
        command += ["-m", f"{board.ram_end >> 20}M"]
    command += [*network.arguments, "-display", "none", "-monitor", "none"]
    console = board.devices[board.console].address
    ends = {console: "stdio"}
    if other_fd is not None:
        command += ["-chardev", f"socket,id=other,fd={other_fd}"]
        spare = (uart for uart in chip.serial_ports if uart != console)
        ends[other_address or next(spare, 0)] = "chardev:other"
    for uart in chip.serial_ports:
        command += ["-serial", ends.get(uart, "null")]
    if board.semihosting:
        command += ["-semihosting-config", "enable=on,target=native"]
    if not realtime:
        command += ["-icount", f"shift={icount_shift},sleep=off"]
    return [*command, "-kernel", str(elf)]
