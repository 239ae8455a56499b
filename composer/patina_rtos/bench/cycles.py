"""Prices a trace in cycles, with warm caches. It is an estimate, which docs/cycles.md explains."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from patina_rtos.abi import ABI, PAGE, SECTION

#: Cycles, by what they are spent on.
Price = Counter[str]

INSTRUCTIONS, MEMORY, EXCEPTIONS, BARRIERS = "instructions", "loads and stores", "exceptions", "barriers"
REGISTERS, DEVICES, TLB, BRANCHES = "system registers", "devices", "TLB refills", "branches"


class Access(NamedTuple):
    address: int
    bytes: int = 4
    is_device: bool = False


@dataclass(frozen=True)
class Executed:
    address: int
    text: str  # as objdump has it, with single spaces
    accesses: tuple[Access, ...] = ()
    enters: bool = False  # An exception led here.
    leaves: bool = False  # It returns from an exception.
    jumps: bool = False  # It is a branch that was taken.

    def matches(self, pattern: str) -> bool:
        return re.match(pattern, self.text) is not None


def _words(accesses: Iterable[Access]) -> int:
    return sum(-(-access.bytes // 4) for access in accesses)


class _CortexA9:
    """It keeps which pages the micro-TLBs hold, and which branches the predictor has learnt again.

    A sample that empties either begins with that one empty, as if it had just run before.
    """

    _FLUSHES_TLB = r"mcr\w* 15, 0, \w+, (cr13, cr0, \{1\}|cr3, cr0, \{0\})"  # CONTEXTIDR, DACR
    _FLUSHES_PREDICTOR = r"mcr\w* 15, 0, \w+, cr7, cr5, \{6\}"  # BPIALL

    def __init__(self, sample: Sequence[Executed], kernel: int) -> None:
        self._kernel = kernel
        self._loses_pages = any(step.matches(self._FLUSHES_TLB) for step in sample)
        self._loses_branches = any(step.matches(self._FLUSHES_PREDICTOR) for step in sample)
        self._touched: set[tuple[str, int]] = set()
        self._taken: set[int] = set()

    def _entry(self, address: int) -> int:
        """User space and the kernel's own MiB have pages, and all else has sections."""
        has_pages = ABI["USER_START"] <= address < ABI["USER_END"] or 0 <= address - self._kernel < SECTION
        return address - address % (PAGE if has_pages else SECTION)

    def _own_price(self, step: Executed) -> Price:
        if devices := sum(access.is_device for access in step.accesses):
            return Price({DEVICES: 25 * devices})
        if step.accesses:
            return Price({MEMORY: -(-_words(step.accesses) // 2)})
        if step.matches("isb|dsb|dmb"):
            return Price({BARRIERS: 12 if step.matches("isb") else 15})
        return Price({REGISTERS: 5} if step.matches("mcr|vmsr") else {INSTRUCTIONS: 1})

    def price(self, step: Executed) -> Price:
        entries = {
            ("code", self._entry(step.address)),
            *(("data", self._entry(a.address)) for a in step.accesses),
        }
        others = {
            EXCEPTIONS: 12 * (step.enters + step.leaves),
            TLB: 7 * len(entries - self._touched) * self._loses_pages,
            BRANCHES: 11 * (step.jumps and step.address not in self._taken) * self._loses_branches,
        }
        self._touched = set() if step.matches(self._FLUSHES_TLB) else self._touched | entries
        if step.jumps:
            self._taken.add(step.address)
        if step.matches(self._FLUSHES_PREDICTOR):
            self._taken.clear()
        return self._own_price(step) + Price(others)


def _on_cortex_m4(step: Executed) -> Price:
    """With no wait states."""
    others = Price({EXCEPTIONS: 12 * step.enters + 10 * step.leaves, BRANCHES: 3 * step.jumps})
    if step.accesses:
        return others + Price({MEMORY: 1 + _words(step.accesses)})
    if step.matches("isb|dsb|dmb"):
        return others + Price({BARRIERS: 4 if step.matches("isb") else 3})
    return others + Price({REGISTERS: 2} if step.matches("mrs|msr") else {INSTRUCTIONS: 1})


def price_sample(sample: Sequence[Executed], cpu: str, kernel: int) -> list[Price]:
    """One for each instruction. `kernel` is the address at which the kernel's image begins."""
    return list(map({"cortex-a9": _CortexA9(sample, kernel).price, "cortex-m4": _on_cortex_m4}[cpu], sample))
