"""The system's own objects. They do not depend on a script, so all projects share them."""

import hashlib
import time
from dataclasses import dataclass
from pathlib import Path

from patina_rtos.board import Board
from patina_rtos.compiler import common_flags, compiler, compiler_files
from patina_rtos.compose.abi import ABI
from patina_rtos.compose.callgraph import deepest, read_call_graph
from patina_rtos.compose.library import build_library
from patina_rtos.compose.linked import ANYWHERE, link_component, read_linked
from patina_rtos.compose.parts import CLIENT_ENDED, INIT, PARTS, Part
from patina_rtos.compose.stage import Argument, Stage
from patina_rtos.compose.stubs import ENTRY_PREFIX, Server, inline_client_stub, server_stub
from patina_rtos.compose.toolchain import internal_flags
from patina_rtos.files import exclusively, write_if_changed
from patina_rtos.freshness import Inputs, Receipt, Survey, fingerprint, recall, store
from patina_rtos.interface import Function, read_interface
from patina_rtos.paths import SOURCE_ROOT, cache_dir, system_sources

EDF_POLICY = SOURCE_ROOT / "components/sched/policies/edf.c"


@dataclass(frozen=True)
class SystemFunction:
    function: Function
    server: str
    slot: int
    callers: tuple[str, ...] | None


@dataclass(frozen=True)
class Needs:
    calls: frozenset[str]
    stacks: dict[str, int]  # the deepest, by entry


@dataclass(frozen=True)
class Prebuilt:
    folder: Path
    functions: dict[str, SystemFunction]
    objects: dict[str, list[Path]]  # by part; also "kernel", "library" and "sched-ranked"
    entries: dict[str, list[str]]  # by part
    compile_commands: list[dict[str, object]]
    needs: dict[str, Needs]  # by part, and only with an MPU

    @property
    def first_free_slot(self) -> int:
        return ABI["SLOT_FIRST_FREE"] + len(self.functions)


def kernel_folders(board: Board) -> list[str]:
    chip = board.chip
    return ["kernel", f"kernel/{chip.protection}", f"kernel/arch/{chip.arch}", f"kernel/soc/{board.soc}"]


def system_compiler(board: Board, prebuilt_folder: Path, *, kernel: bool = False) -> list[Argument]:
    folders = [prebuilt_folder, *(SOURCE_ROOT / folder for folder in kernel_folders(board) if kernel)]
    flags = [str(flag).replace("-idirafter", "-I") for flag in internal_flags(board)]
    strict = ["-std=gnu2x", "-Wextra", "-Werror", "-mgeneral-regs-only"]
    # The fast paths are short, straight and low on registers: these spare them spills and idle instructions.
    tuned = ["-mword-relocations", "-fno-if-conversion", "-fno-if-conversion2", "-fno-schedule-insns"]
    # The kernel's first steps are with the MMU off, where no access may be unaligned.
    early = ["-mno-unaligned-access"] * kernel
    return [*compiler(board), *flags, *(f"-I{folder}" for folder in folders), *strict, *tuned, *early]


class _Builder:
    def __init__(self, board: Board, folder: Path, traced: bool) -> None:
        self.board, self.folder, self.traced = board, folder, traced
        self.stage = Stage(folder, "system")
        self.command = system_compiler(board, folder) + ["-DPATINA_TRACE"] * traced
        self.smallest = ["-Os"] * board.compact
        self.lifecycle = {f.name: f for f in self.read(SOURCE_ROOT / "interfaces/component/lifecycle.h")}
        self.functions: dict[str, SystemFunction] = {}

    def read(self, header: Path) -> tuple[Function, ...]:
        command = [*compiler(self.board), *common_flags(), f"-I{SOURCE_ROOT / 'interfaces'}"]
        return read_interface(header, command, SOURCE_ROOT, self.board.call_size).functions

    def client_headers(self, part: Part) -> None:
        for name, callers in part.interfaces.items():
            text = f"#pragma once\n#include <{part.name}/{name}.h>\n#include <call/marshal.h>\n"
            for function in self.read(SOURCE_ROOT / "interfaces" / part.name / f"{name}.h"):
                slot = ABI["SLOT_FIRST_FREE"] + len(self.functions)
                self.functions[function.name] = SystemFunction(function, part.name, slot, callers)
                text += inline_client_stub(function, slot, part.number)
            write_if_changed(self.folder / "stubs" / f"{name}.h", text)

    def served_by(self, part: Part) -> list[Function]:
        lifecycle = (
            [INIT, CLIENT_ENDED] if part.keeps_state_for_clients else [INIT] * (part.name == "console")
        )
        own = [entry.function for entry in self.functions.values() if entry.server == part.name]
        return own + [self.lifecycle[name] for name in lifecycle]

    def server_stubs(self, functions: list[Function], server: Server) -> str:
        stubs = (server_stub(function, function.name, server) for function in functions)
        return "#include <call/marshal.h>\n" + "".join(stubs)

    def part(self, part: Part, name: str, *flags: str) -> Path:
        sources = system_sources(
            *(f"components/{part.name}/{f}/*.c" for f in (".", self.board.chip.protection))
        )
        if part.name not in ("constructor", "sched"):
            sources += system_sources("lib/blockpoint/blockpoint.c", "lib/blockpoint/mutex.c")
        stubs = self.server_stubs(
            self.served_by(part), Server.SCHEDULER if part.name == "sched" else Server.MANAGER
        )
        command = [*self.command, *flags]
        return self.stage.compile_together(name, sources, stubs, command, "-fwhole-program", *self.smallest)

    def kernel(self) -> list[Path]:
        command = system_compiler(self.board, self.folder, kernel=True)
        sources = system_sources(*(f"{folder}/*.c" for folder in kernel_folders(self.board)))
        offsets = next(source for source in sources if source.name == "offsets.c")
        sources.remove(offsets)
        recorder = ["kernel/trace/*.c", f"kernel/trace/{self.board.chip.arch}.S"] * self.traced
        listing = self.stage.compile(self.folder / "offsets.s", offsets, [*command, "-S"])
        include = self.stage.run(
            self.folder / "offsets.inc", [listing], ["grep", r"^\.equ", listing], capture=True
        )
        return [self.stage.compile_together("kernel", sources, "", command, *self.smallest)] + [
            self.stage.compile(self.folder / f"{source.stem}.o", source, command, [include])
            for source in system_sources(
                *(f"{folder}/*.S" for folder in kernel_folders(self.board)), *recorder
            )
        ]

    def build(self) -> tuple[Prebuilt, list[Receipt | None]]:
        for part in PARTS.values():
            self.client_headers(part)
        memory = self.stage.compile(
            self.folder / "memory.o", SOURCE_ROOT / "lib/base/memory.S", self.command
        )
        objects = {name: [self.part(part, name), memory] for name, part in PARTS.items()}
        objects["sched-ranked"] = [self.part(PARTS["sched"], "sched-ranked", "-DSCHED_RANKED"), memory]
        lifecycle = self.server_stubs(list(self.lifecycle.values()), Server.APPLICATION)
        objects["library"] = [*build_library(self.stage, self.board, self.command, lifecycle), memory]
        objects["kernel"] = [*self.kernel(), memory]
        entries = {
            name: [*part.own_entries, *(ENTRY_PREFIX + f.name for f in self.served_by(part))]
            for name, part in PARTS.items()
        }
        # A call of an undefined function has no instruction set, and newer linkers refuse to guess.
        policy = self.stage.compile(self.folder / "edf.o", EDF_POLICY, self.command)
        linked = objects | {"sched-ranked": [*objects["sched-ranked"], policy]}
        probes = {
            name: self.probe(name, linked[name], entries[name.removesuffix("-ranked")])
            for name in (*PARTS, "sched-ranked")
            if self.board.chip.protection == "mpu"
        }
        stubs = Inputs(tuple(map(str, (self.folder / "stubs").iterdir())))
        receipts = [Survey().receipt(stubs, time.time_ns()), *self.stage.finish()]
        needs = {name: _needs(elf, entries[name.removesuffix("-ranked")]) for name, elf in probes.items()}
        commands = self.stage.compile_commands
        return Prebuilt(self.folder, self.functions, objects, entries, commands, needs), receipts

    def probe(self, name: str, objects: list[Path], entries: list[str]) -> Path:
        """Linked without its plan, which changes none of its code."""
        output = self.folder / f"{name}.elf"
        flags = ["-nostdlib", "-lgcc", "-Wl,--unresolved-symbols=ignore-all"]
        link_component(self.stage, self.board, output, objects, ANYWHERE, entries, *flags)
        return output


def _needs(elf: Path, entries: list[str]) -> Needs:
    functions = read_call_graph(elf)
    depths = {f.name: deepest(functions, f.address) for f in functions.values() if f.name in entries}
    assert not any(depth.doubt for depth in depths.values()), f"{elf} has no bound on its stack"
    return Needs(read_linked(elf).calls, {name: depth.bytes for name, depth in depths.items()})


def _fingerprint(board: Board) -> str:
    """Systems that differ in any of this keep their objects apart, and so do not rebuild each other's."""
    kinds = (
        f"{folder}/**/*.{kind}" for folder in ("interfaces", "lib", "kernel", "components") for kind in ("[chS]", "ld")
    )
    sources = hashlib.sha256(b"".join(bytes(file) + file.read_bytes() for file in system_sources(*kinds)))
    target = (compiler(board), compiler_files(), board.call_size, board.soc, board.compact)
    return fingerprint(cache_dir(), target, sources.digest())


def prebuild(board: Board, traced: bool = False) -> Prebuilt:
    """Whatever is missing from the cache, or damaged, is made again."""
    folder = cache_dir() / "system" / (_fingerprint(board) + "-traced" * traced)
    with exclusively(folder):
        kept: tuple[Prebuilt, list[Receipt | None]] | None = recall(folder / "prebuilt")
        if not (kept and all(map(Survey().holds, kept[1]))):
            kept = _Builder(board, folder, traced).build()
            store(folder / "prebuilt", kept)
    return kept[0]
