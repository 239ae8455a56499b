"""eBPF handlers: compiles one from C, and runs the device's own checker on it."""

import hashlib
import os
import platform
import re
import struct
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from patina_rtos.compose.languages.bpf_order import SLOT_BYTES, with_forward_jumps
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where, quote, raise_if_any
from patina_rtos.elf import parsed
from patina_rtos.files import exclusively
from patina_rtos.paths import cache_dir, system_sources
from patina_rtos.tools import find_tool

ANY_COST = 2**32 - 1

_ENTRY = "handler"
_CALL = 0x85
_FLAGS = (
    *("-target", "bpfel", "-std=gnu2x", "-O2", "-g", "-gdwarf-4", "-ffreestanding", "-nostdlibinc"),
    *("-fshort-enums", "-funsigned-char"),  # As on Arm, since the owner shares structures with its handler.
    *("-fno-jump-tables", "-fno-stack-protector"),
    # A loop or a call that is left is refused, so no size is too great.
    *("-funroll-loops", "-mllvm", "-unroll-threshold=20000", "-mllvm", "-inline-threshold=20000"),
    *("-Wall", "-Wextra", "-Wno-unused-parameter", "-Werror=implicit-function-declaration"),
    *("-Werror=return-type", "-fno-color-diagnostics", "-fno-caret-diagnostics", "-fno-crash-diagnostics"),
)
_CLANG_ERROR = re.compile(
    r"^(?:error: )?(.+?):(\d+):\d+: (?:(?:fatal )?error:|in function .*?\):) (.*)$", re.MULTILINE
)
_SIGNED_DIVISION = re.compile(r"^Error at line (\d+): Unsupport signed division", re.MULTILINE)
_NO_INSTRUCTION = re.compile(r"Cannot select: .*? = (\w+) .*, (.+?):(\d+):\d+")


@dataclass(frozen=True)
class Program:
    source: Path
    code: bytes
    lines: tuple[Where, ...]  # one for each slot of 8 bytes
    inputs: tuple[Path, ...]  # the source, and the headers that it read
    warnings: str  # as clang printed them

    def where(self, slot: int) -> Where:
        return self.lines[slot] if slot < len(self.lines) else Where(self.source)


class Terms(NamedTuple):
    registers_bytes: int
    state_bytes: int
    other_bytes: int = 0  # With 0, the third argument is NULL.
    most_cost: int = ANY_COST


@dataclass(frozen=True)
class Outcome:
    is_accepted: bool
    is_safe: bool  # If it is safe and yet refused, it is too dear or too large.
    cost: int
    native: bytes
    refused_at: int
    reason: str


@cache
def _clang(program: str) -> tuple[str, ...]:
    """From version 18 on it has all of RFC 9669, with signed division."""
    version = subprocess.run([program, "-dumpversion"], capture_output=True, text=True, check=False).stdout
    major = version.partition(".")[0]
    return program, *_FLAGS, "-mcpu=v4" if major.isdigit() and int(major) >= 18 else "-mcpu=v3"


def _clang_errors(source: Path, printed: str) -> list[Diagnostic]:
    hint = "divide unsigned numbers, or use clang 18 or later"
    found = [
        *(
            Diagnostic(Where(source, int(line)), "this clang has no signed division for eBPF", hint)
            for line in _SIGNED_DIVISION.findall(printed)
        ),
        *(
            Diagnostic(
                Where(source, int(line) or None) if Path(file).name == source.name else Where(source),
                f"this clang has no {quote(operation)} for eBPF",
                "write it out in plain C",
            )
            for operation, file, line in _NO_INSTRUCTION.findall(printed)[:1]
        ),
        *(
            Diagnostic(Where(Path(file), int(line) or None), text)
            for file, line, text in _CLANG_ERROR.findall(printed)
        ),
    ]
    first = next((line for line in printed.splitlines() if "error" in line.lower()), printed.strip())
    return found or [Diagnostic(Where(source), f"clang failed: {first}")]


def _entry_of(source: Path, elf: Any) -> Any:
    functions = [
        symbol
        for symbol in elf.get_section_by_name(".symtab").iter_symbols()
        if (symbol["st_info"]["type"], symbol["st_info"]["bind"]) == ("STT_FUNC", "STB_GLOBAL")
    ]
    chosen = [symbol for symbol in functions if symbol.name == _ENTRY] or functions
    if len(chosen) != 1:
        hint = f"define `int {_ENTRY}(volatile void *registers, void *state, volatile void *other)`"
        raise CompositionError(Diagnostic(Where(source), "no function here is clearly the handler", hint))
    return chosen[0]


def _lines_by_address(source: Path, elf: Any) -> Iterator[tuple[range, Where]]:
    dwarf = elf.get_dwarf_info(relocate_dwarf_sections=False)
    for unit in dwarf.iter_CUs():
        table = dwarf.line_program_for_CU(unit)
        folders = [b"", *table["include_directory"]]
        files = [
            Path(os.fsdecode(folders[file.dir_index]), os.fsdecode(file.name)).absolute()
            for file in table["file_entry"]
        ]
        where = Where(source)
        for row, following in pairwise(entry.state for entry in table.get_entries() if entry.state):
            if row.line:  # Code that serves several lines has none, and goes with the one before.
                where = Where(files[row.file - 1], row.line)
            if not row.end_sequence:
                yield range(row.address, following.address, SLOT_BYTES), where


def _outside_references(elf: Any, entry: Any, code: bytes, lines: Sequence[Where]) -> Iterator[Diagnostic]:
    relocations = elf.get_section_by_name(".rel" + elf.get_section(entry["st_shndx"]).name)
    symbols = elf.get_section_by_name(".symtab")
    names = {
        (each["r_offset"] - entry["st_value"]) // SLOT_BYTES: symbols.get_symbol(each["r_info_sym"]).name
        for each in (relocations.iter_relocations() if relocations else ())
    }
    for slot, (opcode,) in enumerate(struct.iter_unpack("B7x", code)):
        name = quote(names[slot]) if names.get(slot) else None
        if opcode == _CALL:
            yield Diagnostic(
                lines[slot],
                f"a handler cannot call {name or 'a function'}",
                "define it here, as a static function that clang can inline",
            )
        elif slot in names:
            yield Diagnostic(
                lines[slot],
                f"a handler cannot use {name or 'static data'}, which lies outside its memory",
                "keep variables and tables in the handler's state",
            )


def _inputs(rule: str) -> tuple[Path, ...]:
    names = re.findall(r"(?:\\.|[^\s\\])+", rule.partition(": ")[2].replace("\\\n", " "))
    return tuple(Path(re.sub(r"\\(.)", r"\1", name).replace("$$", "$")).absolute() for name in names)


def compile_program(
    source: Path, include_folders: Iterable[Path] = (), defines: Iterable[str] = ()
) -> Program:
    """The function `handler`, or else the only global one. A define is NAME or NAME=VALUE."""
    source = source.absolute()
    own = [*(f"-I{folder.absolute()}" for folder in include_folders), *(f"-D{each}" for each in defines)]
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "handler.o")
        files = ["-MMD", "-MT", "it", "-c", str(source), "-o", str(output)]
        command = [*_clang(find_tool("clang")), *own, *files]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        if done.returncode:
            raise_if_any(_clang_errors(source, done.stderr))
        elf, inputs = parsed(output), _inputs(os.fsdecode(output.with_suffix(".d").read_bytes()))

    entry = _entry_of(source, elf)
    start, end = entry["st_value"], entry["st_value"] + entry["st_size"]
    code = elf.get_section(entry["st_shndx"]).data()[start:end]
    by_address = {
        address: where for addresses, where in _lines_by_address(source, elf) for address in addresses
    }
    lines = [by_address.get(address, Where(source)) for address in range(start, end, SLOT_BYTES)]
    raise_if_any(_outside_references(elf, entry, code, lines))
    code, came_from = with_forward_jumps(code)
    return Program(source, code, tuple(lines[slot] for slot in came_from), inputs, done.stderr)


@cache
def _host_checker(cache_folder: Path) -> Path:
    files = system_sources("lib/bpf/*.[ch]", "lib/bpf/host/*.c")
    digest = hashlib.sha256(platform.machine().encode() + b"".join(map(Path.read_bytes, files)))
    checker = cache_folder / "bpf" / f"check-{digest.hexdigest()[:24]}"
    with exclusively(checker.parent):
        if not checker.exists():
            unfinished = checker.with_suffix(".new")
            sources = [str(file) for file in files if file.suffix == ".c"]
            done = subprocess.run(
                [find_tool("clang"), "-std=gnu2x", *sources, "-o", str(unfinished)],
                capture_output=True,
                text=True,
                errors="replace",
                check=False,
            )
            if done.returncode:
                raise CompositionError(
                    Diagnostic(
                        None, f"clang cannot build the eBPF checker for this host:\n{done.stderr.strip()}"
                    )
                )
            unfinished.replace(checker)
    return checker


def check_program(code: bytes, terms: Terms) -> Outcome:
    """What the device will say, given room for the native code."""
    done = subprocess.run(
        [_host_checker(cache_dir()), *map(str, terms)], input=code, capture_output=True, check=True
    )
    line, _, native = done.stdout.partition(b"\n")
    verdict, cost, refused_at, reason = line.decode().split(" ", 3)
    return Outcome(verdict == "accepted", verdict != "unsafe", int(cost), native, int(refused_at), reason)


def refusal(program: Program, outcome: Outcome) -> Diagnostic:
    """For an outcome that is not accepted."""
    message = f"the handler is refused at instruction {outcome.refused_at}: {outcome.reason}"
    hint = f"it costs {outcome.cost} instructions" if outcome.is_safe else None
    return Diagnostic(program.where(outcome.refused_at), message, hint)
