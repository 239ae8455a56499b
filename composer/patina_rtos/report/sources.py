"""What a part's debug information says of its functions. The compiler inlines, splits and renames them."""

import os
import re
import subprocess
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from patina_rtos.compose.callgraph import Function
from patina_rtos.compose.toolchain import binutil
from patina_rtos.demangle import demangle
from patina_rtos.diagnostics import Where
from patina_rtos.elf import parsed
from patina_rtos.paths import SOURCE_ROOT

THUMB = 1

_ADDRESS = re.compile(r"^0x([0-9a-f]+)\n", re.MULTILINE)
_LOCATION = re.compile(r"(.+):([1-9]\d*)(?: \(discriminator \d+\))?")
#: What the compiler adds to a copy of a function, such as .constprop.0.
_SUFFIX = re.compile(r"(\.[a-z_]+(\.\d+)?|\.\d+)+$")


class Origin(NamedTuple):
    """A function as it was written."""

    name: str
    file: Path | None  # None without debug information

    @property
    def in_picolibc(self) -> bool:
        return bool(self.file and "newlib/libc/" in self.file.as_posix())

    @property
    def in_patina(self) -> bool:
        return bool(self.file and self.file.is_relative_to(SOURCE_ROOT / "lib"))


def written_names(symbols: list[str]) -> dict[str, str]:
    names = demangle(symbols, parameters=False)
    return {symbol: _SUFFIX.sub("", name) for symbol, name in names.items()}


def _text(attribute: Any) -> str:
    return str(attribute.value.decode(errors="replace"))


def _type_name(die: Any) -> str:
    """Without typedefs and qualifiers, such as `*__file`."""
    if "DW_AT_abstract_origin" in die.attributes:
        return _type_name(die.get_DIE_from_attribute("DW_AT_abstract_origin"))
    if die.tag in ("DW_TAG_structure_type", "DW_TAG_base_type") and "DW_AT_name" in die.attributes:
        return _text(die.attributes["DW_AT_name"])
    inner = _type_name(die.get_DIE_from_attribute("DW_AT_type")) if "DW_AT_type" in die.attributes else "void"
    return f"*{inner}" if die.tag == "DW_TAG_pointer_type" else inner


class Sources:
    """Answers for the start of each function and for each call."""

    def __init__(self, elf: Path, functions: Mapping[int, Function]) -> None:
        self.functions, self.elf = functions, parsed(elf)
        self._parameters: dict[int, dict[int, list[str]]] = {}  # by unit and function
        addresses = {*functions, *(call.site for function in functions.values() for call in function.calls)}
        output = subprocess.run(
            [binutil("addr2line"), "-afi", "-e", elf],
            input="".join(f"{address:#x}\n" for address in sorted(addresses)),
            capture_output=True,
            check=True,
            encoding="utf-8",
            errors="replace",
        ).stdout
        pieces = _ADDRESS.split(output)[1:]
        answers = {int(at, 16): text.splitlines() for at, text in zip(pieces[::2], pieces[1::2], strict=True)}
        names = written_names([symbol for lines in answers.values() for symbol in lines[::2]])

        #: The function at an address, then those that it was inlined into.
        self.chains: dict[int, list[Origin]] = {}
        self.lines: dict[int, Where] = {}  # in the outermost
        for address, lines in answers.items():
            for symbol, location in zip(lines[::2], lines[1::2], strict=True):
                place = _LOCATION.fullmatch(location)
                file = Path(os.path.normpath(place[1])) if place else None
                self.chains.setdefault(address, []).append(Origin(names[symbol], file))
                if place and file:
                    shown = file if os.path.isfile(file) else Path(file.name)
                    self.lines[address] = Where(shown, int(place[2]))

    def origin(self, address: int) -> Origin:
        return self.chains[address][-1]

    def parameters(self, address: int) -> list[str] | None:
        """Their types; None for a function without debug information."""
        unit = self._ranges.cu_offset_at_addr(address) if self._ranges else None
        if unit is not None and unit not in self._parameters:
            self._parameters[unit] = {
                die.attributes["DW_AT_low_pc"].value & ~THUMB: [
                    _type_name(child)
                    for child in die.iter_children()
                    if child.tag == "DW_TAG_formal_parameter"
                ]
                for die in self._dwarf.get_CU_at(unit).get_top_DIE().iter_children()
                if die.tag == "DW_TAG_subprogram" and "DW_AT_low_pc" in die.attributes
            }
        return None if unit is None else self._parameters[unit].get(address)

    def entries(self) -> Iterator[tuple[Origin, int]]:
        """Each name that leads to a function's start. Functions with the same code can share one."""
        (table,) = self.elf.iter_sections("SHT_SYMTAB")
        symbols = [
            (symbol.name, symbol["st_value"] & ~THUMB)
            for symbol in table.iter_symbols()
            if symbol["st_info"]["type"] == "STT_FUNC"
        ]
        names = written_names([symbol for symbol, _ in symbols])
        yield from ((Origin(names[s], self.origin(at).file), at) for s, at in symbols if at in self.functions)
        yield from (
            (self.origin(at), at) for at, function in self.functions.items() if not function.is_veneer
        )

    def compiled(self) -> set[Origin]:
        """All functions, also those of which the compiler or the linker left nothing. This is slow."""
        found = [
            (_text(symbol), Path(_text(top.attributes["DW_AT_name"])))
            for top in (unit.get_top_DIE() for unit in self._dwarf.iter_CUs())
            for die in top.iter_children()
            if die.tag == "DW_TAG_subprogram" and "DW_AT_declaration" not in die.attributes
            if (symbol := die.attributes.get("DW_AT_linkage_name") or die.attributes.get("DW_AT_name"))
        ]
        names = written_names([symbol for symbol, _ in found])
        return {Origin(names[symbol], file) for symbol, file in found}

    @cached_property
    def _dwarf(self) -> Any:
        return self.elf.get_dwarf_info(relocate_dwarf_sections=False)

    @cached_property
    def _ranges(self) -> Any:
        return self._dwarf.get_aranges()
