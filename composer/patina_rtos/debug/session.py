"""A system in QEMU, held at its first instruction for a debugger."""

import contextlib
import socket
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from patina_rtos import qemu
from patina_rtos.abi import ABI
from patina_rtos.compose import Image
from patina_rtos.compose.capability import dispatch_slot
from patina_rtos.compose.linked import read_linked
from patina_rtos.debug.relay import Relay
from patina_rtos.debug.symbols import copy_for_gdb
from patina_rtos.diagnostics import CompositionError, Diagnostic
from patina_rtos.thread_names import thread_names

_POLL = 0.1  # seconds


@dataclass(frozen=True)
class Session:
    relay: Relay
    status: Future[int]
    folder: Path  # private to the user, and gone with the session


def _code(part: Path) -> range:
    segment = read_linked(part).segments[0]
    return range(segment.address, segment.address + segment.size)


def write_gdb_script(image: Image) -> Path:
    graph = image.plan.layout.graph
    chip, copies = graph.system.board.chip, image.elf.parent / "work" / "gdb"
    system = {
        "arch": chip.cpu.arch,
        "protection": chip.cpu.protection,
        "code": {name: _code(path) for name, path in image.parts.items()},
        "parts": {
            name: str(copy_for_gdb(path, copies / f"{name}.elf")) for name, path in image.parts.items()
        },
        "numbers": graph.numbers,
        "threads": [(name, dispatch_slot(index)) for index, name in enumerate(thread_names(graph))],
        "mutex_flag": ABI["SCHED_WAITS_FOR_MUTEX"],
        "kind_shift": ABI["HANDLE_KIND_SHIFT"],
    }
    script = image.elf.with_name("system-gdb.py")
    script.write_text(
        "# Written by `patina debug`. Gives GDB this build's symbols, and the `patina` commands.\n"
        "import runpy\n\n"
        f"patina = runpy.run_path({str(Path(__file__).with_name('in_gdb.py'))!a})\n"
        f"patina['install'](**{system!a})\n",
        encoding="ascii",
    )
    return script


def accept(listener: socket.socket, keep_waiting: Callable[[], bool]) -> socket.socket | None:
    listener.settimeout(_POLL)
    while keep_waiting():
        with contextlib.suppress(TimeoutError):
            return listener.accept()[0]
    return None


def listen_at(path: Path) -> socket.socket:
    return socket.create_server(str(path), family=socket.AF_UNIX)


@contextlib.contextmanager
def start(image: Image, on_line: Callable[[str], None], realtime: bool) -> Iterator[Session]:
    board = image.plan.layout.graph.system.board
    with tempfile.TemporaryDirectory(prefix="patina-") as name, ThreadPoolExecutor(1) as pool:
        stub = Path(name) / "qemu"
        arguments = ["-S", "-chardev", f"socket,id=gdb,path={str(stub).replace(',', ',,')}"]
        # A QEMU that skips idle time also skips to the next alarm at every breakpoint.
        arguments += [] if realtime else ["-icount", "sleep=on"]
        with listen_at(stub) as listener:
            status = pool.submit(
                qemu.boot,
                image.elf,
                board,
                on_line=on_line,
                realtime=realtime,
                extra_args=[*arguments, "-gdb", "chardev:gdb"],
                debugged=True,
            )
            connection = accept(listener, lambda: not status.done())
        if not connection:
            raise CompositionError(Diagnostic(None, f"QEMU ended at once, with status {status.result()}"))
        with connection:
            memory = [
                range(board.ram_base, board.ram_end),
                board.second_ram,
                range(board.flash_base, board.flash_end),
            ]
            relay = Relay(connection, memory)
            try:
                yield Session(relay, status, Path(name))
            finally:
                relay.end_qemu()
                status.exception()
