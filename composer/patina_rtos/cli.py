"""The `patina` command.

Each command is a module in commands/ with `add_arguments(parser)` and `run(options) -> int`.
Only the chosen one is imported, to keep the start quick.
"""

import argparse
import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from patina_rtos.diagnostics import CompositionError, did_you_mean

COMMANDS = {
    "new": "make a project that runs at once",
    "check": "validate a script and its interfaces without building",
    "build": "build a system's image",
    "run": "build a system and boot it in an emulator",
    "flash": "build a system and write it to a board, through a probe",
    "keygen": "make a pair of keys, to sign updates with",
    "pack": "build and sign an update of one component, for a system in the field",
    "inspect": "say what an update is for, and who signed it",
    "bench": "measure latencies, and draw their distributions",
    "debug": "run a system under GDB, in QEMU or through a probe",
    "trace": "record what a system's threads do in QEMU",
    "report": "report a system's authority, memory, stacks and deadlines",
    "monitor": "show a board's console from a serial port",
    "files": "list, get and put the files in an image of the flash",
    "fetch": "get a system's outside source, ahead of a build without a network",
    "packages": "list the shipped packages, with their options and rights",
    "boards": "list the built-in boards",
}

_MISTAKE = 2


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parse(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # As an exception, so that the clean-up on the way out runs.
    previous = signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    try:
        status: int = options.run(options)
        sys.stdout.flush()
        return status
    except CompositionError as error:
        print(error, file=sys.stderr)
        return _MISTAKE
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # Python flushes stdout once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except OSError as error:
        print(
            f"patina: {error.filename}: {error.strerror}" if error.filename else f"patina: {error}",
            file=sys.stderr,
        )
        return _MISTAKE
    finally:
        signal.signal(signal.SIGTERM, previous)


def program() -> NoReturn:
    """A process of its own. It makes many objects and little garbage, so it seldom looks for any."""
    gc.set_threshold(100_000)
    status = main()
    gc.freeze()  # Else the interpreter looks through all of them once more as it ends.
    sys.exit(status)


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="patina", description="Compose, build and run a Patina system.")
    chosen = arguments[0] if arguments else ""
    parser.add_argument("--version", action="version", version="" if chosen in COMMANDS else _version())
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name == chosen:
            module = importlib.import_module(f"patina_rtos.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    if chosen.isalpha() and chosen not in COMMANDS and (hint := did_you_mean(chosen, COMMANDS)):
        parser.error(f"unknown command '{chosen}'; {hint}")
    return parser.parse_args(arguments)


def _version() -> str:
    from importlib.metadata import version  # slow, so not for a command

    return f"patina {version('patina-rtos')}"
