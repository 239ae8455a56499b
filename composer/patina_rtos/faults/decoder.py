"""Recognises the lines of a fault report, which docs/faults.md describes."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from patina_rtos.faults.format import REPORTS, THREAD_STANDS

if TYPE_CHECKING:
    from patina_rtos.faults.backtrace import Backtrace
    from patina_rtos.faults.program import Program

_SYSTEM = "patina: "
_HEX = "0x[0-9a-f]{1,8}"
_TRACE = re.compile(rf"patina:   trace (\S+) at ({_HEX})(?: from ({_HEX}))?(?: in version ([0-9]{{1,10}}))?")
_WORD = re.compile(rf" \+([0-9]{{1,9}})=({_HEX})")
_STACK = re.compile(rf"patina:   stack (\S+)(?:{_WORD.pattern})+")
_REGISTER = re.compile(rf" (r[0-9]{{1,2}}|sp)=({_HEX})")
_REGISTER_NUMBERS = {f"r{number}": number for number in range(13)} | {"sp": 13}
_WORDS_PER_LINE = REPORTS["WORDS_PER_LINE"]


class Parts(Protocol):
    @property
    def parts(self) -> Mapping[str, Path]:
        """The ELF file, with debug information, of each name that a report can hold."""


class FaultDecoder:
    """Give it every console line in order."""

    def __init__(self, image: Parts, updates: Mapping[tuple[str, int], Path] | None = None) -> None:
        """`updates` has an ELF file for each slot and version whose code may run."""
        self._parts, self._updates = image.parts, updates or {}
        self._programs: dict[Path, Program] = {}
        self._registers: dict[int, int] = {}  # of the faulting function, until its trace line takes them
        self._backtrace: Backtrace | None = None
        self._is_innermost = True  # the next trace line is the one of the fault itself
        self._is_overflow = self._is_panic = False
        self._most_words = 0  # until it has been read
        self._name = ""  # of the component that the backtrace is in

    def decode(self, line: str) -> list[str]:
        """What to show in the line's place: itself, or the calls that it reveals, which may be none."""
        if not line.startswith(_SYSTEM):
            return [line]
        if self._backtrace and (stack := _STACK.fullmatch(line)) and stack[1] == self._name:
            return self._label(self._add_words(self._backtrace, _WORD.findall(line)))

        shown = self._label(self._backtrace.finish()) if self._backtrace else []
        self._backtrace = None
        if (trace := _TRACE.fullmatch(line)) and trace[1] in self._parts:
            elf = self._updates.get((trace[1], int(trace[4]))) if trace[4] else self._parts[trace[1]]
            if not elf:
                self._registers, self._is_innermost = {}, False
                return [*shown, line, f"{_SYSTEM}  to see its calls, give version {trace[4]} with --update"]
            return shown + self._start(
                trace[1], elf, int(trace[2], 16), int(trace[3], 16) if trace[3] else None
            )
        if line.startswith(("patina: fault in ", THREAD_STANDS)):
            self._registers, self._is_innermost = {}, True
            self._is_overflow = ": stack overflow " in line
            self._is_panic = not line.startswith(THREAD_STANDS) and ", on thread " not in line
        for name, value in _REGISTER.findall(line):
            if name in _REGISTER_NUMBERS:
                self._registers[_REGISTER_NUMBERS[name]] = int(value, 16)
        return [*shown, line]

    def _start(self, name: str, elf: Path, pc: int, lr: int | None) -> list[str]:
        # A run without a fault does not pay for importing the DWARF reader.
        from elftools.common.exceptions import DWARFError, ELFError

        from patina_rtos.faults.backtrace import Backtrace
        from patina_rtos.faults.capacity import code_words
        from patina_rtos.faults.program import Program

        program = self._programs.setdefault(elf, Program(elf))
        registers, self._name, self._registers = self._registers, name, {}
        is_innermost, self._is_innermost = self._is_innermost, False
        if pc == 0 and lr is None and not self._is_panic:
            return self._label(iter(["at a place that its seal hides"]))
        try:
            self._most_words = self._most_words or code_words(self._parts[name].with_stem("procmgr"))
            backtrace = Backtrace(program, registers, self._most_words)
            is_lost = is_innermost and self._is_overflow and pc == 0
            shown = self._label(
                backtrace.start_without_registers() if is_lost else backtrace.start(pc, lr, is_innermost)
            )
        except (OSError, ELFError, DWARFError) as error:
            return self._label(
                iter([f"at {pc:#010x}; cannot read the build in {self._parts[name].parent}: {error}"])
            )
        # A panic and a sealed component send neither lr nor the stack.
        self._backtrace = None if lr is None else backtrace
        return shown

    @staticmethod
    def _add_words(backtrace: "Backtrace", words: list[tuple[str, str]]) -> Iterator[str]:
        for offset, value in words:
            yield from backtrace.add_word(int(offset), int(value, 16))
        if len(words) < _WORDS_PER_LINE:
            yield from backtrace.finish()

    def _label(self, lines: Iterator[str]) -> list[str]:
        return [f"{_SYSTEM}  {self._name}: {line}" for line in lines]
