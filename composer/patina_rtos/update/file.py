"""An update's file, as update_file.h among the writer's interfaces lays it out."""

import os
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from patina_rtos import limits
from patina_rtos.abi import numbers, string
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where
from patina_rtos.specialists import WRITER

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

_DEFINITION = f"interfaces/{WRITER}/update_file.h"
_FACTS, _MAGIC = numbers(_DEFINITION), string(_DEFINITION, "UPDATE_MAGIC").encode()
_HEADER = struct.Struct(
    "<8s4I{UPDATE_SYSTEM_BYTES}s{UPDATE_NAME_BYTES}s{UPDATE_KEY_BYTES}s".format_map(_FACTS)
)
assert _HEADER.size == _FACTS["UPDATE_HEADER_BYTES"]

FORMAT_VERSION, _SIGNATURE_BYTES = _FACTS["UPDATE_FORMAT"], _FACTS["UPDATE_SIGNATURE_BYTES"]
OVERHEAD = _HEADER.size + _SIGNATURE_BYTES
#: Of the ELF file that has an update's symbols. It holds the update's header.
HEADER_SECTION = ".patina.update"


@dataclass(frozen=True)
class Header:
    system: bytes
    slot: str
    version: int
    image_bytes: int
    has_main: bool
    signer: bytes

    def __bytes__(self) -> bytes:
        flags = _FACTS["UPDATE_HAS_MAIN"] * self.has_main
        fields = (self.version, self.image_bytes, flags, self.system, self.slot.encode(), self.signer)
        return _HEADER.pack(_MAGIC, FORMAT_VERSION, *fields)

    @classmethod
    def parse(cls, contents: bytes, path: Path) -> "Header":
        if not contents.startswith(_MAGIC):
            raise _refusal(path, "it is not an update", "`patina pack` makes one")
        if len(contents) < _HEADER.size:
            raise _refusal(path, "the update is cut short")
        _, form, version, image_bytes, flags, system, slot, signer = _HEADER.unpack_from(contents)
        if form != FORMAT_VERSION:
            raise _refusal(path, f"the update has format {form}, and this Patina reads only {FORMAT_VERSION}")
        name = slot.rstrip(b"\0").decode(errors="replace")
        return cls(system, name, version, image_bytes, bool(flags & _FACTS["UPDATE_HAS_MAIN"]), signer)


def _refusal(path: Path, message: str, hint: str | None = None) -> CompositionError:
    return CompositionError(Diagnostic(Where(path.absolute()), message, hint))


def signed(header: Header, image: bytes, key: "Ed25519PrivateKey") -> bytes:
    return bytes(header) + image + key.sign(bytes(header) + image)


def read_update(path: Path) -> Header:
    """Of a file that is whole, and signed by the key that it names."""
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    if not os.path.isfile(path):
        raise _refusal(path, "no such file")
    with path.open("rb") as file:
        contents = file.read(limits.SLOT_BYTES + OVERHEAD + 1)
    header = Header.parse(contents, path)
    if len(contents) != (size := header.image_bytes + OVERHEAD):
        problem = "is cut short" if len(contents) < size else "is too long"
        raise _refusal(path, f"the update {problem}: its header says {size} bytes")
    try:
        key = Ed25519PublicKey.from_public_bytes(header.signer)
        key.verify(contents[-_SIGNATURE_BYTES:], contents[:-_SIGNATURE_BYTES])
    except InvalidSignature:
        raise _refusal(path, "the update is damaged: its signature does not match") from None
    return header
