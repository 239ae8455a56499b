"""The instructions of one sample of each row, from a run under bench/trace/plugin.c."""

import re
import subprocess
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from patina_rtos.bench.plugin import build_plugin, plugin_arguments
from patina_rtos.bench.rows import RELEASES, ROWS
from patina_rtos.bench.suite import DEFAULT_TIMEOUT, collect, suite_systems
from patina_rtos.board import DEFAULT_BOARD
from patina_rtos.compose import Image, build_system
from patina_rtos.diagnostics import CompositionError, Diagnostic
from patina_rtos.model import System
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
    switch: int  # as it lies in memory
    switch_mask: int
    uses_in_a_switch: int


CPUS = {
    # mcr to CONTEXTIDR, from any register
    "armv7a": Cpu(
        ("vectors", 8), ("vectors", 24), tuple(("vectors", n) for n in (12, 4, 16)), 0xEE0D0F30, ~0xF000, 1
    ),
    # stm lr, {r0-r3, r7-r10}, which writes four regions of the MPU
    "armv7m": Cpu(("system_call_entry", 0), ("interrupt_entry", 0), (("fault_entry", 0),), 0x078FE88E, ~0, 2),
}


class Part:
    """The code and the symbols of the kernel or of one component."""

    def __init__(self, name: str, elf: Path) -> None:
        self.name, self.elf = name, elf
        with elf.open("rb") as file:
            parsed = ELFFile(file)
            self._code = [
                (section["sh_addr"], section.data())
                for section in parsed.iter_sections()
                if section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR
            ]

    def word_at(self, address: int) -> int | None:
        for start, data in self._code:
            if start <= address < start + len(data):
                return int.from_bytes(data[address - start : address - start + 4], "little")
        return None

    def function(self, name: str) -> range:
        command = [find_tool("arm-none-eabi-nm"), "--print-size", str(self.elf)]
        symbols = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        found = re.search(rf"^(\w+)(?: (\w\w+))? \w {name}$", symbols, re.MULTILINE)
        assert found, f"{self.name} has no {name}"
        return range(int(found[1], 16), int(found[1], 16) + int(found[2] or "0", 16))


@dataclass(frozen=True)
class Step:
    part: Part
    address: int
    word: int


@dataclass(frozen=True)
class Trace:
    steps: list[Step]
    measured: int  # what the clock made of the same sample
    kernel_entries: int
    address_space_switches: int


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
    addresses = array("I")
    data = file.read_bytes()
    addresses.frombytes(data[: len(data) - len(data) % addresses.itemsize])
    file.unlink()

    @cache
    def step(address: int) -> Step:
        return next(
            Step(p, address, word) for p in parts.values() if (word := p.word_at(address)) is not None
        )

    traces, position = {}, 1  # The trace begins where the clock's check is printed.
    for row in (name for name in measured if name in ROWS):
        printed = addresses.index(markers.print, position)
        window = markers.last_sample(addresses[position:printed].tolist(), released=row in RELEASES)
        steps = [step(address) for address in window]
        entries = sum(address in markers.entries for address in window)
        switches = sum(s.part.name == "kernel" and s.word & cpu.switch_mask == cpu.switch for s in steps)
        traces[row] = Trace(steps, measured[row][-1], entries, switches // cpu.uses_in_a_switch)
        position = printed + 1
    return traces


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

    def last_sample(self, addresses: list[int], *, released: bool) -> list[int]:
        backwards = addresses[::-1]
        if released:  # From the interrupt up to the system call that reads the clock.
            added = backwards.index(self._runner.function("patina_measure_add").start)
            end = backwards.index(self._system_call, added) + 1
            begin = backwards.index(self._interrupt, end) + 1
        else:
            end = backwards.index(self._stop) + 1 + _STOP_CALL
            begin = next(i for i in range(end, len(backwards)) if backwards[i] in self._starts)
        return backwards[end:begin][::-1]
