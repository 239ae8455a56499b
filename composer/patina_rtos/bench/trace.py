"""The instructions of one sample of each row, from a run under bench/trace/plugin.c."""

import re
import subprocess
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

from patina_rtos.bench.cycles import Access, Executed, Price, price_sample
from patina_rtos.bench.plugin import build_plugin, plugin_arguments
from patina_rtos.bench.rows import RELEASES, ROWS
from patina_rtos.bench.suite import DEFAULT_TIMEOUT, collect, suite_systems
from patina_rtos.board import DEFAULT_BOARD
from patina_rtos.compose import Image, build_system
from patina_rtos.compose.languages import bpf
from patina_rtos.compose.programs import possible_terms
from patina_rtos.diagnostics import CompositionError, Diagnostic
from patina_rtos.model import PROGRAM_SUFFIX, System
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.tools import find_tool

_SAMPLES = 3
_STOP_CALL = 2  # instructions that calibration counts as the cost of measuring


@dataclass(frozen=True)
class Cpu:
    """The kernel's entries, each as a symbol and an offset, and the instruction that changes protection."""

    system_call: tuple[str, int]
    interrupt: tuple[str, int]
    faults: tuple[tuple[str, int], ...]  # that of a fetch first
    switch: str  # a pattern for the one instruction of each change of protection
    leave: str  # a pattern for those by which the kernel returns from an exception


CPUS = {
    "armv7a": Cpu(
        ("vectors", 8),
        ("vectors", 24),
        tuple(("vectors", n) for n in (12, 4, 16)),
        switch=r"mcr 15, 0, \w+, cr13, cr0, \{1\}",  # CONTEXTIDR
        leave=r"rfe|(mov|sub)s pc, ",
    ),
    "armv7m": Cpu(
        ("system_call_entry", 0),
        ("interrupt_entry", 0),
        (("fault_entry", 0),),
        switch=r"str\.w r0, \[fp, #-20\]",  # CPACR, which follows the regions
        leave=r"ldr(\.w)? pc, \[pc|bx lr",
    ),
}
#: No instruction starts their samples.
_FROM_AN_INTERRUPT = (*RELEASES, "interrupt_process")
_LISTED = re.compile(r"^ *([0-9a-f]+):\t([0-9a-f ]+)\t(.*)$", re.MULTILINE)


def _disassembled(file: Path, *options: str) -> dict[int, tuple[int, str]]:
    command = [find_tool("arm-none-eabi-objdump"), *options, str(file)]
    listing = subprocess.run(command, capture_output=True, errors="replace", check=True).stdout
    return {
        int(address, 16): (len(bytes.fromhex(code)), " ".join(text.split()))
        for address, code, text in _LISTED.findall(listing)
    }


class Part:
    """The code and the symbols of the kernel or of one component."""

    def __init__(self, name: str, elf: Path) -> None:
        self.name, self.elf = name, elf

    @cached_property
    def instructions(self) -> dict[int, tuple[int, str]]:
        """The size and the text of each."""
        return _disassembled(self.elf, "-d")

    def function(self, name: str) -> range:
        command = [find_tool("arm-none-eabi-nm"), "--target=elf32-littlearm", "--print-size", str(self.elf)]
        symbols = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        found = re.search(rf"^(\w+)(?: (\w\w+))? \w {name}$", symbols, re.MULTILINE)
        assert found, f"{self.name} has no {name}"
        return range(int(found[1], 16), int(found[1], 16) + int(found[2] or "0", 16))


@dataclass(frozen=True)
class Step:
    part: Part
    executed: Executed
    price: Price


@dataclass(frozen=True)
class Trace:
    steps: list[Step]
    measured: int  # what the clock made of the same sample
    kernel_entries: int
    address_space_switches: int

    @property
    def price(self) -> Price:
        return sum((step.price for step in self.steps), Price())


class TraceFailed(CompositionError):
    """The system was built, and may well run without the plugin."""

    def __init__(self, cause: str) -> None:
        super().__init__(Diagnostic(None, f"cannot trace instructions: {cause}"))


def trace_rows(
    rows: Sequence[str],
    work: Path,
    variant: str = "plain",
    board_name: str = DEFAULT_BOARD,
    timeout: float = DEFAULT_TIMEOUT,
) -> dict[str, Trace]:
    traces: dict[str, Trace] = {}
    for stem, system in suite_systems(rows, _SAMPLES, variant, board_name).items():
        image = build_system(system, work / f"{stem}-{variant}")
        remarks: list[str] = []
        try:
            traces |= _trace_system(system, image, timeout, remarks.append)
        except (CompositionError, OSError) as error:
            causes = (cause.removeprefix("patina: ") for cause in remarks or [str(error)])
            raise TraceFailed("; ".join(causes)) from error
        except (ValueError, StopIteration) as error:
            raise TraceFailed("what QEMU's plugin recorded is incomplete") from error
    return {row: traces[row] for row in ROWS if row in traces}


def _trace_system(
    system: System, image: Image, timeout: float, on_remark: Callable[[str], None]
) -> dict[str, Trace]:
    parts = {name: Part(name, elf) for name, elf in image.parts.items()}
    cpu, folder = CPUS[system.board.chip.cpu.arch], image.elf.parent
    markers, file = _Markers(parts, cpu), folder / "trace.bin"
    file.unlink(missing_ok=True)
    plugin = build_plugin(SOURCE_ROOT / "bench/trace/plugin.c", folder)
    arguments = plugin_arguments(plugin, start=f"{markers.print:#x}", to=file)
    measured = collect(
        system, image, folder / "trace.log", timeout=timeout, extra_args=arguments, on_remark=on_remark
    ).series
    records = array("Q")
    data = file.read_bytes()
    records.frombytes(data[: len(data) - len(data) % records.itemsize])
    file.unlink()

    reader = _Reader(parts, cpu, markers.entries)
    traces, position = {}, 1  # The trace begins where the clock's check is printed.
    for row in (name for name in measured if name in ROWS):
        printed = records.index(markers.print, position)
        places = [place for place in range(position, printed) if records[place] >> 32 == 0]
        addresses = [records[place] for place in places]
        handler = _handlers_code(system, row, addresses, parts["kernel"], folder)
        parts["kernel"].instructions.update(handler)
        if row == "handler_store":
            window = markers.until_a_store(addresses, handler)
        else:
            window = markers.last_sample(addresses, released=row in _FROM_AN_INTERRUPT)
        executed = reader.read(records, places[window.start : window.stop + 1])
        prices = price_sample([each for _, each in executed], system.board.cpu, system.board.ram_base)
        steps = [Step(*each, price) for each, price in zip(executed, prices, strict=True)]
        entries = sum(step.executed.enters for step in steps)
        switches = sum(step.part.name == "kernel" and step.executed.matches(cpu.switch) for step in steps)
        traces[row] = Trace(steps, measured[row][-1], entries, switches)
        position = printed + 1
    return traces


def _handlers_code(
    system: System, row: str, addresses: Sequence[int], kernel: Part, folder: Path
) -> dict[int, tuple[int, str]]:
    """The device made it, so it is in no file. The host's translator makes the same again."""
    runner = system.components["runner"]
    source = next((each for each in runner.programs if each.name == row + PROGRAM_SUFFIX), None)
    if not source:
        return {}
    (terms,) = possible_terms(system, runner)
    native, banks = folder / f"{row}.bin", kernel.function("handlers_code")
    native.write_bytes(bpf.check_program(bpf.compile_program(source, runner.include).code, terms).native)
    start = min(address for address in addresses if address in banks)
    return _disassembled(native, "-D", "-bbinary", "-marm", "-Mforce-thumb", f"--adjust-vma={start}")


class _Reader:
    def __init__(self, parts: dict[str, Part], cpu: Cpu, entries: Sequence[int]) -> None:
        self._cpu, self._entries = cpu, entries
        self._part_at = cache(lambda address: next(p for p in parts.values() if address in p.instructions))

    def read(self, records: Sequence[int], places: Sequence[int]) -> list[tuple[Part, Executed]]:
        """`places` has those of the instructions among the records. The last only shows what came next."""
        return [self._executed(records[start:end], records[end]) for start, end in pairwise(places)]

    def _executed(self, records: Sequence[int], following: int) -> tuple[Part, Executed]:
        address, part = records[0], self._part_at(records[0])
        size, text = part.instructions[address]
        accesses = tuple(
            Access(each & 0xFFFF_FFFF, each >> 32 & 0xFFFF, bool(each >> 48)) for each in records[1:]
        )
        is_interrupted = following in self._entries
        leaves = part.name == "kernel" and (
            self._part_at(following) is not part or (is_interrupted and bool(re.match(self._cpu.leave, text)))
        )
        jumps = following != address + size and not (leaves or is_interrupted)
        return part, Executed(address, text, accesses, address in self._entries, leaves, jumps)


class _Markers:
    def __init__(self, parts: dict[str, Part], cpu: Cpu) -> None:
        runner = parts["runner"]
        self.print = runner.function("patina_measure_print").start
        self._stop = runner.function("patina_measure_stop").start
        self._runner = runner
        self._starts = {
            a
            for name in parts.keys() & {"runner", "peer"}
            for a in parts[name].function("patina_measure_start")
        }
        self.entries = [
            parts["kernel"].function(symbol).start + offset
            for symbol, offset in (cpu.system_call, cpu.interrupt, *cpu.faults)
        ]
        self._system_call, self._interrupt = self.entries[:2]

    def until_a_store(self, addresses: list[int], handler: dict[int, tuple[int, str]]) -> range:
        """From the last interrupt that a handler took."""
        store = min(address for address, (_, text) in handler.items() if text.startswith("str"))
        backwards = addresses[::-1]
        end = backwards.index(store)
        return range(len(addresses) - backwards.index(self._interrupt, end) - 1, len(addresses) - end)

    def last_sample(self, addresses: list[int], *, released: bool) -> range:
        backwards = addresses[::-1]
        if released:  # From the interrupt up to the system call that reads the clock.
            added = backwards.index(self._runner.function("patina_measure_add").start)
            end = backwards.index(self._system_call, added) + 1
            begin = backwards.index(self._interrupt, end) + 1
        else:
            end = backwards.index(self._stop) + 1 + _STOP_CALL
            begin = next(i for i in range(end, len(backwards)) if backwards[i] in self._starts)
        return range(len(addresses) - begin, len(addresses) - end)
