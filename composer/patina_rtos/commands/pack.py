"""patina pack"""

import getpass
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from patina_rtos.board import built_in_boards
from patina_rtos.commands import check
from patina_rtos.commands.build import default_folder
from patina_rtos.compiler import ask
from patina_rtos.compose.replacement import build_replacement
from patina_rtos.compose.toolchain import binutil
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where, quote, suggest
from patina_rtos.files import exclusively, write_whole
from patina_rtos.report.stacks import overflows_in
from patina_rtos.script import load_system
from patina_rtos.update.description import Description, read_description
from patina_rtos.update.file import HEADER_SECTION, Header, signed
from patina_rtos.update.keys import BadKey, read_private_key
from patina_rtos.update.symbols import symbols_beside

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

_LAST_VERSION = (1 << 32) - 1
_CONFIRM = "patina_update_confirm"


def add_arguments(parser: ArgumentParser) -> None:
    check.add_script_arguments(parser)
    parser.add_argument("component", metavar="COMPONENT", help="one that has a slot in the fielded system")
    parser.add_argument("--against", metavar="ELF", type=Path, required=True, help="that system's system.elf")
    parser.add_argument("--key", metavar="FILE", type=Path, required=True, help="the private key that signs")
    parser.add_argument(
        "--version", metavar="N", type=_version, required=True, help="above the slot's present one"
    )
    parser.add_argument("--out", metavar="FILE", type=Path, help="default: COMPONENT-N.patina")


def run(options: Namespace) -> int:
    name, fielded = options.component, read_description(options.against)
    if name not in fielded.slots:
        message = f"the fielded system has no slot {quote(name)}"
        raise CompositionError(
            Diagnostic(Where(options.against.absolute()), message, suggest(name, fielded.slots))
        )
    key = _read_key(options.key, fielded)
    out = (options.out or Path(f"{name}-{options.version}.patina")).absolute()

    board = options.board or (fielded.board if fielded.board in built_in_boards() else None)
    system, slot = load_system(options.script, board, options.set), fielded.slots[name]
    sources = [source for component in system.components.values() for source in component.sources]
    _check_outputs([out, symbols_beside(out)], [options.against, options.key, system.script, *sources])
    work = default_folder(system) / "updates" / name
    with exclusively(work):
        code = build_replacement(system, name, fielded, work)
        signer, image = key.public_key().public_bytes_raw(), code.whole_image
        header = Header(
            bytes.fromhex(fielded.identity), name, options.version, len(image), "main" in code.symbols, signer
        )
        warnings = list(overflows_in(name, code.path, slot.main_stack_room, slot.call_stack_room))
        if _CONFIRM not in code.symbols:
            warnings.append(f"{quote(name)} never calls {_CONFIRM}, so this update will be rolled back")
        for message in warnings:
            print(Diagnostic(system.where("component", name), f"warning: {message}"), file=sys.stderr)
        write_whole(symbols_beside(out), _with_header(code.path, header))
    write_whole(out, signed(header, image, key))
    print(Where(out), Where(symbols_beside(out)), sep="\n")
    return 0


def _read_key(path: Path, fielded: Description) -> "Ed25519PrivateKey":
    def ask_password() -> bytes:
        return getpass.getpass(f"Password of {path}: ").encode() if sys.stdin.isatty() else b""

    try:
        key = read_private_key(path, ask_password)
    except BadKey as problem:
        raise CompositionError(Diagnostic(None, f"--key: {quote(str(path))} {problem}")) from None
    if key.public_key().public_bytes_raw().hex() not in fielded.keys:
        message = f"warning: --key: {quote(str(path))} is not among the fielded system's update_keys"
        print(Diagnostic(None, message, "that system will refuse this update"), file=sys.stderr)
    return key


def _check_outputs(outputs: list[Path], inputs: list[Path]) -> None:
    for output in outputs:
        if os.path.isdir(output):
            raise CompositionError(
                Diagnostic(Where(output), "--out: this is a folder, and an update is a file")
            )
        if os.path.isfile(output) and any(map(output.samefile, inputs)):
            raise CompositionError(Diagnostic(Where(output), "--out: the update would overwrite this input"))


def _with_header(elf: Path, header: Header) -> bytes:
    """So that the symbols say which slot and version they are for."""
    write_whole(elf.with_name("header"), bytes(header))
    command = [binutil("objcopy"), f"--add-section={HEADER_SECTION}=header", f"./{elf.name}", "labelled.bin"]
    ask(command, elf.parent).check_returncode()
    return elf.with_name("labelled.bin").read_bytes()


def _version(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 20 and 0 < int(text) <= _LAST_VERSION):
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 to {_LAST_VERSION}")
    return int(text)
