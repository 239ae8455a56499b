"""Copies of the parts in which GDB follows a call from a server's stack to its client's.

GDB ends a backtrace at a caller whose stack lies lower, unless the function between is `__morestack` in
the symbol table. So each server's entry gets that name there. Its debug information keeps the real one.
"""

import re
from pathlib import Path

from elftools.elf.elffile import ELFFile

_ENTRY = re.compile(rb"patina_(serve|entry)_")


def copy_for_gdb(part: Path, copy: Path) -> Path:
    with part.open("rb") as file:
        (names,) = (section for section in ELFFile(file).iter_sections() if section.name == ".strtab")
    contents, start = bytearray(part.read_bytes()), names["sh_offset"]
    table = slice(start, start + names["sh_size"])
    # Only the prefix is overwritten, since another symbol may share the rest of the string.
    contents[table] = _ENTRY.sub(lambda found: b"__morestack".ljust(len(found[0]), b"\0"), contents[table])
    copy.parent.mkdir(exist_ok=True)
    copy.write_bytes(contents)
    return copy
