"""The few tables of our own linker's output that every build reads.

elftools takes ten times as long over them, and nm even longer to start.
"""

import io
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

PT_LOAD, PT_TLS, PF_W = 1, 7, 2
_SHF_ALLOC, _SHF_COMPRESSED, _STT_FUNC = 2, 0x800, 2


class ProgramHeader(NamedTuple):
    kind: int
    offset: int
    address: int
    physical: int
    file_size: int
    size: int
    flags: int
    alignment: int


class Section(NamedTuple):
    name_at: int
    kind: int
    flags: int
    address: int
    offset: int
    size: int
    link: int
    info: int
    alignment: int
    entry_size: int

    @property
    def is_in_memory(self) -> bool:
        return bool(self.flags & _SHF_ALLOC)


class Elf:
    """Little-endian, of 32 bits."""

    def __init__(self, path: Path) -> None:
        self.bytes = path.read_bytes()
        programs_at, sections_at, programs, sections, self._names = struct.unpack_from(
            "<28xII8xH2xHH", self.bytes
        )
        self.program_headers = [ProgramHeader(*row) for row in self._rows("<8I", programs_at, programs)]
        self.sections = [Section(*row) for row in self._rows("<10I", sections_at, sections)]

    def _rows(self, form: str, at: int, count: int) -> Iterator[tuple[int, ...]]:
        return struct.iter_unpack(form, self.bytes[at : at + count * struct.calcsize(form)])

    def _string(self, table: int, offset: int) -> str:
        start = self.sections[table].offset + offset
        return self.bytes[start : self.bytes.index(0, start)].decode(errors="surrogateescape")

    def _named(self, name: str) -> Iterator[Section]:
        return (section for section in self.sections if self._string(self._names, section.name_at) == name)

    def section_named(self, name: str) -> bytes | None:
        return next((self.bytes[each.offset : each.offset + each.size] for each in self._named(name)), None)

    def contents(self, segment: ProgramHeader) -> bytes:
        return self.bytes[segment.offset : segment.offset + segment.file_size]

    def defined_globals(self) -> Iterator[tuple[str, int]]:
        """A function's address is without the Thumb bit."""
        for table in self._named(".symtab"):
            symbols = list(self._rows("<IIIBBH", table.offset, table.size // table.entry_size))
            for name, value, _, kind, _, section in symbols[table.info :]:
                if section:
                    yield self._string(table.link, name), value & ~int(kind & 0xF == _STT_FUNC)

    def code_ranges(self) -> Iterator[tuple[int, int]]:
        """The start and length of each piece of code that the debug information knows."""
        for section in self._named(".debug_aranges"):
            table = self.bytes[section.offset : section.offset + section.size]
            if section.flags & _SHF_COMPRESSED:
                table = zlib.decompress(table[12:])
            while table:
                end = 4 + int.from_bytes(table[:4], "little")
                yield from struct.iter_unpack("<II", table[16:end])
                table = table[end:]


def parsed(path: Path) -> Any:
    """By elftools, for all else. A build with nothing to do is spared its import."""
    from elftools.elf.elffile import ELFFile

    return ELFFile(io.BytesIO(path.read_bytes()))
