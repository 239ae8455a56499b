"""patina inspect"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from patina_rtos.diagnostics import Diagnostic, Where, quote, raise_if_any
from patina_rtos.update.description import Description, read_description
from patina_rtos.update.file import FORMAT_VERSION, OVERHEAD, Header, read_update


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("update", metavar="FILE", type=Path, help="an update that `patina pack` has made")
    parser.add_argument(
        "--against", metavar="ELF", type=Path, help="also check that this system would take it"
    )


def run(options: Namespace) -> int:
    header = read_update(options.update)
    facts = {
        "slot": header.slot if header.slot.isprintable() else quote(header.slot),
        "version": header.version,
        "size": f"{header.image_bytes + OVERHEAD} bytes, of which the image has {header.image_bytes}",
        "system": header.system.hex(),
        "signer": header.signer.hex(),
        "format": FORMAT_VERSION,
    }
    print(*(f"{name:8}{value}" for name, value in facts.items()), sep="\n")
    if options.against:
        fielded = read_description(options.against)
        raise_if_any(
            Diagnostic(Where(options.update.absolute()), each) for each in _objections(header, fielded)
        )
        print(f"It is for {fielded.system} on {fielded.board}, which accepts its signer.")
    return 0


def _objections(header: Header, fielded: Description) -> list[str]:
    found = {
        f"it is for another build than this one of {quote(fielded.system)}": header.system.hex()
        != fielded.identity,
        "its signer is not among that system's update_keys": header.signer.hex() not in fielded.keys,
    }
    return [message for message, applies in found.items() if applies]
