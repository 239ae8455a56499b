"""patina debug"""

import contextlib
import os
import signal
import socket
import subprocess
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from patina_rtos.commands import build, check, flash
from patina_rtos.debug.session import Session, accept, listen_at, start, write_gdb_script
from patina_rtos.diagnostics import CompositionError, Diagnostic
from patina_rtos.faults import FaultDecoder
from patina_rtos.forwarding import free_port
from patina_rtos.probe import Probe
from patina_rtos.screen import Printer
from patina_rtos.tools import find_tool
from patina_rtos.update.symbols import read_symbols

_LOOPBACK, _DEFAULT_PORT = "127.0.0.1", 1234
_WELCOME = r"echo The system is held at reset. Try `break main`, `continue` and `patina threads`.\n"


def add_arguments(parser: ArgumentParser) -> None:
    build.add_compose_arguments(parser)
    flash.add_probe_argument(parser)
    check.add_update_argument(parser)
    parser.add_argument("--realtime", action="store_true", help="follow the wall clock")
    parser.add_argument("--ex", metavar="COMMAND", action="append", default=[], help="a command for GDB")
    parser.add_argument("--batch", action="store_true", help="leave GDB after those commands")
    parser.add_argument(
        "--server", action="store_true", help=f"start no GDB, and wait for one on {_LOOPBACK}"
    )
    parser.add_argument(
        "--port", metavar="N", type=_port, help=f"default: {_DEFAULT_PORT}; 0 takes a free one"
    )


def run(options: Namespace) -> int:
    if options.server and (options.ex or options.batch):
        raise CompositionError(Diagnostic(None, "--ex and --batch are for GDB, and --server starts none"))
    if options.port is not None and not options.server:
        raise CompositionError(Diagnostic(None, "--port needs --server"))
    gdb = None if options.server else find_tool("gdb-multiarch")
    system, image = build.compose(options)
    updates = read_symbols(options.update, image.elf)
    # All versions of a slot have the same addresses, so GDB gets the last that is given.
    script = write_gdb_script(
        replace(image, parts=image.parts | {slot: elf for (slot, _), elf in updates.items()})
    )
    port = _DEFAULT_PORT if options.port is None else options.port
    if options.probe or system.board.probe:
        probe = Probe(system.board, options.probe)
        probe.write(image.elf, starts=False)
        if gdb:
            with _gdb([gdb, "-q", "-x", str(script)], f"| {probe.as_pipe()}", options) as process:
                return process.wait()
        _ask_for_gdb(script, port := port or free_port())
        return probe.serve(port)
    with start(image, Printer(FaultDecoder(image, updates).decode).line, options.realtime) as session:
        if gdb:
            return _run_gdb(session, [gdb, "-q", "-x", str(script)], options)
        _serve(session, script, port)
    return session.status.result()


@contextlib.contextmanager
def _gdb(command: list[str], target: str, options: Namespace) -> Iterator[subprocess.Popen[bytes]]:
    for order in (f"target remote {target}", *(options.ex or [_WELCOME])):
        command += ["-ex", order]
    # Ctrl-C is for GDB. Unlike ignoring the signal, a handler is not inherited.
    previous = signal.signal(signal.SIGINT, lambda _number, _frame: None)
    with subprocess.Popen(command + ["-batch"] * options.batch) as gdb:
        try:
            yield gdb
        finally:
            gdb.terminate()
            signal.signal(signal.SIGINT, previous)


def _run_gdb(session: Session, command: list[str], options: Namespace) -> int:
    path = session.folder / "gdb"
    with listen_at(path) as listener, _gdb(command, str(path), options) as gdb:
        if connection := accept(listener, lambda: gdb.poll() is None):
            session.relay.serve(connection)
        return gdb.wait()


def _ask_for_gdb(script: Path, port: int) -> None:
    orders = f"source {script}\n  target remote {_LOOPBACK}:{port}"
    print(f"patina: waiting for GDB. Give it:\n  {orders}", file=sys.stderr, flush=True)


def _serve(session: Session, script: Path, port: int) -> None:
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        message = f"cannot listen on {_LOOPBACK}:{port}: {os.strerror(error.errno or 0)}"
        raise CompositionError(Diagnostic(None, message, "choose another with --port")) from error
    with listener:
        _ask_for_gdb(script, listener.getsockname()[1])
        connection = accept(listener, lambda: not session.status.done())
    if connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        session.relay.serve(connection)


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) < 1 << 16):
        raise ArgumentTypeError(f"{text!r} is not a port")
    return int(text)
