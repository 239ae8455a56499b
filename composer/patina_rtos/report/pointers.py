"""Where the calls through pointers in an application's libraries can go. The user's own stay unknown."""

import re
import struct
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile

from patina_rtos.build.callgraph import Function
from patina_rtos.build.linked import Linked
from patina_rtos.build.toolchain import binutil
from patina_rtos.diagnostics import Where
from patina_rtos.paths import SOURCE_ROOT

#: In lib/: where every thread begins, and what calls a created thread's entry.
THREAD_BEGIN, RUN_THREAD = "thread_begin", "run_thread"

_LIBRARY = SOURCE_ROOT / "lib"
_STDIO = re.compile(r".*/tinystdio/(?!.*bufio)\w+\.c")
_THUMB = 1


@cache
def _hook_names() -> frozenset[str]:
    text = "".join(source.read_text(encoding="utf-8") for source in _LIBRARY.glob("*/*.c"))
    return frozenset(re.findall(r"\bhooks\.\w+ = (\w+);", text)) - {RUN_THREAD}


def locate(elf: Path, addresses: Iterable[int]) -> dict[int, Where]:
    """In the outermost function, if others were inlined there. Code without line numbers is left out."""
    command = [binutil("addr2line"), "-ai", "-e", str(elf)]
    asked = "".join(f"{address:#x}\n" for address in addresses)
    output = subprocess.run(
        command, input=asked, capture_output=True, encoding="utf-8", errors="replace"
    ).stdout
    found, address = {}, 0
    for line in output.splitlines():
        if re.fullmatch(r"0x[0-9a-f]+", line):
            address = int(line, 16)
        elif place := re.fullmatch(r"(.+):([1-9]\d*)(?: \(discriminator \d+\))?", line):
            found[address] = Where(Path(place[1]), int(place[2]))
    return found


def _words(contents: bytes) -> set[int]:
    return {word & ~_THUMB for (word,) in struct.iter_unpack("<I", contents[: len(contents) // 4 * 4])}


def _type_name(die: Any) -> str:
    """Without typedefs and qualifiers, such as `*__file`."""
    if "DW_AT_abstract_origin" in die.attributes:
        return _type_name(die.get_DIE_from_attribute("DW_AT_abstract_origin"))
    if die.tag in ("DW_TAG_structure_type", "DW_TAG_base_type") and "DW_AT_name" in die.attributes:
        return str(die.attributes["DW_AT_name"].value.decode(errors="replace"))
    inner = _type_name(die.get_DIE_from_attribute("DW_AT_type")) if "DW_AT_type" in die.attributes else "void"
    return f"*{inner}" if die.tag == "DW_TAG_pointer_type" else inner


def _parameters(elf: ELFFile, addresses: set[int]) -> Iterator[tuple[int, list[str]]]:
    dwarf = elf.get_dwarf_info(relocate_dwarf_sections=False)
    ranges = dwarf.get_aranges()
    offsets = {ranges.cu_offset_at_addr(address) for address in addresses} if ranges else set()
    for offset in (offset for offset in offsets if offset is not None):
        for die in dwarf.get_CU_at(offset).get_top_DIE().iter_children():
            start = die.attributes.get("DW_AT_low_pc") if die.tag == "DW_TAG_subprogram" else None
            if start and start.value & ~_THUMB in addresses:
                parameters = (
                    child for child in die.iter_children() if child.tag == "DW_TAG_formal_parameter"
                )
                yield start.value & ~_THUMB, [_type_name(parameter) for parameter in parameters]


class Pointers:
    """A pointer can name only a function of its type whose address is somewhere in the image."""

    def __init__(self, linked: Linked, functions: Mapping[int, Function]) -> None:
        self._functions = functions
        self._files = {address: where.file for address, where in locate(linked.path, functions).items()}
        values = {constant & ~_THUMB for function in functions.values() for constant in function.constants}
        taken = values.union(*(_words(segment.contents) for segment in linked.segments)) & functions.keys()

        self._hooks = {a for a in taken if self._in_library(a) and functions[a].name in _hook_names()}
        with linked.path.open("rb") as file:
            elf = ELFFile(file)
            sections = (elf.get_section_by_name(name) for name in (".init_array", ".fini_array"))
            self._constructors, self._destructors = (
                _words(s.data()) & taken if s else set() for s in sections
            )
            taken -= self._hooks | self._constructors | self._destructors
            parameters = dict(_parameters(elf, taken))
        # A function without debug information may be of any type.
        self._streams = {a for a in taken if parameters.get(a, ["*__file"])[-1:] == ["*__file"]}
        self.thread_entries = sorted(
            a
            for a in taken - self._streams | taken - parameters.keys()
            if len(parameters.get(a, [])) <= 1 and not self._in_library(a)
        )

    def _in_library(self, address: int) -> bool:
        return self._files.get(address, Path()).is_relative_to(_LIBRARY)

    def targets(self, caller: Function, thread_entry: int | None) -> set[int] | None:
        """On the thread that was created with `thread_entry`, or else on any other. None if unknown."""
        if caller.name == "__libc_fini_array":
            return self._destructors
        if _STDIO.fullmatch(str(self._files.get(caller.address))):
            return self._streams
        if not self._in_library(caller.address):
            return None
        if caller.name == RUN_THREAD:
            return {thread_entry} if thread_entry else set()
        if caller.name == THREAD_BEGIN:
            runners = (a for a, f in self._functions.items() if f.name == RUN_THREAD and self._in_library(a))
            return self._hooks.union(runners)
        return self._hooks | self._constructors if caller.name == "patina_runtime_init" else self._hooks
