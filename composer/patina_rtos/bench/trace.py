"""The instructions of one sample of each row, from a run under bench/trace/plugin.c."""

import re
import subprocess
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from patina_rtos.bench.rows import RELEASES, ROWS, Variant
from patina_rtos.bench.suite import collect, suite_system
from patina_rtos.build import build_system
from patina_rtos.diagnostics import CompositionError, Diagnostic
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.tools import find_tool

_SAMPLES = 3
_STOP_CALL = 2  # instructions that calibration counts as the cost of measuring
_SYSTEM_CALL_VECTOR, _INTERRUPT_VECTOR = 0x08, 0x18
_WRITES_CONTEXTIDR, _ANY_REGISTER = 0xEE0D0F30, 0xF000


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

    @property
    def kernel_entries(self) -> int:
        in_kernel = [step.part.name == "kernel" for step in self.steps]
        return sum(now and not before for before, now in zip([False, *in_kernel], in_kernel, strict=False))

    @property
    def address_space_switches(self) -> int:
        return sum(step.word & ~_ANY_REGISTER == _WRITES_CONTEXTIDR for step in self.steps)


def _build_plugin(folder: Path) -> Path:
    """Each QEMU takes a range of versions of its plugin interface, and 9.0 dropped the first."""
    banner = subprocess.run(
        [find_tool("qemu-system-arm"), "--version"], capture_output=True, text=True
    ).stdout
    version = 1 if re.search(r"version [0-8]\.", banner) else 2
    plugin, source = folder / "trace_plugin.so", SOURCE_ROOT / "bench/trace/plugin.c"
    command = [find_tool("gcc"), "-O2", "-std=gnu2x", "-shared", "-fPIC", f"-DPLUGIN_VERSION={version}"]
    done = subprocess.run([*command, str(source), "-o", str(plugin)], capture_output=True, text=True)
    if done.returncode:
        raise CompositionError(Diagnostic(None, f"cannot build the QEMU plugin:\n{done.stderr}"))
    return plugin


def trace_rows(rows: Sequence[str], folder: Path, variant: Variant = "plain") -> dict[str, Trace]:
    system = suite_system(rows, _SAMPLES, variant)
    image = build_system(system, folder)
    parts = {name: Part(name, elf) for name, elf in image.parts.items()}
    runner, file = parts["runner"], folder / "trace.bin"
    start = runner.function("patina_event_create").start  # the first thing after the clock's check
    options = [_build_plugin(folder), f"from={start:#x}", f"to={file}"]
    plugin = ",".join(str(option).replace(",", ",,") for option in options)
    measured = collect(system, image, folder / "trace.log", extra_args=["-plugin", f"file={plugin}"]).series
    addresses = array("I")
    data = file.read_bytes()
    addresses.frombytes(data[: len(data) - len(data) % addresses.itemsize])
    file.unlink()

    @cache
    def step(address: int) -> Step:
        return next(
            Step(p, address, word) for p in parts.values() if (word := p.word_at(address)) is not None
        )

    markers, traces, position = _Markers(parts), {}, 0
    for row in (row for row in ROWS if row in rows):
        printed = addresses.index(markers.print, position)
        window = markers.last_sample(addresses[position:printed].tolist(), released=row in RELEASES)
        traces[row] = Trace([step(address) for address in window], measured[row][-1])
        position = printed + 1
    return traces


class _Markers:
    def __init__(self, parts: dict[str, Part]) -> None:
        runner = parts["runner"]
        self.print = runner.function("patina_measure_print").start
        self._stop = runner.function("patina_measure_stop").start
        self._add = runner.function("patina_measure_add").start
        self._starts = {
            a for name in ("runner", "peer") for a in parts[name].function("patina_measure_start")
        }
        self._vectors = parts["kernel"].function("vectors").start

    def last_sample(self, addresses: list[int], *, released: bool) -> list[int]:
        backwards = addresses[::-1]
        if released:  # From the interrupt up to the system call that reads the clock.
            end = backwards.index(self._vectors + _SYSTEM_CALL_VECTOR, backwards.index(self._add)) + 1
            begin = backwards.index(self._vectors + _INTERRUPT_VECTOR, end) + 1
        else:
            end = backwards.index(self._stop) + 1 + _STOP_CALL
            begin = next(i for i in range(end, len(backwards)) if backwards[i] in self._starts)
        return backwards[end:begin][::-1]
