"""The system's own objects. They do not depend on a script, so all projects share them."""

import hashlib
import time
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TypeVar, get_args

from patina_rtos.abi import ABI
from patina_rtos.board import Board
from patina_rtos.compiler import common_flags, compiler, compiler_files
from patina_rtos.compose.callgraph import deepest, marks_in, reached_from, read_call_graph
from patina_rtos.compose.entries import CLIENT_ENDED, INIT, own_entries
from patina_rtos.compose.library import build_library
from patina_rtos.compose.linked import ANYWHERE, link_component
from patina_rtos.compose.stage import Stage
from patina_rtos.compose.stubs import CALL_PREFIX, ENTRY_PREFIX, Server, inline_client_stub, server_stub
from patina_rtos.compose.toolchain import source_folders, system_compiler
from patina_rtos.cpus import PredictorFlush
from patina_rtos.files import exclusively, visible_files, write_if_changed
from patina_rtos.freshness import Inputs, Receipt, Survey, fingerprint, recall, store
from patina_rtos.interface import Function, read_interface
from patina_rtos.managers import MANAGERS, ROOT, SCHEDULER, Manager
from patina_rtos.paths import SOURCE_ROOT, cache_dir, system_sources

EDF_POLICY = MANAGERS[SCHEDULER].folder / "policies/edf.c"

_SYSTICK = -1  # as a number of an interrupt

#: The last two would copy code, and take registers and so stack.
_SMALLEST = ("-Os", "-fno-thread-jumps", "-fno-move-loop-invariants")

_Built = TypeVar("_Built")


@dataclass(frozen=True)
class SystemFunction:
    function: Function
    server: str
    slot: int
    header: str
    extension: str | None = None

    def is_open_to(self, caller: str, extensions: Container[str] = ()) -> bool:
        """`extensions` are those that the script gives the caller."""
        if self.extension and not any(manager.may_call(self.header) for manager in MANAGERS.values()):
            return self.extension in extensions
        is_public = self.header in MANAGERS[self.server].manifest.provides
        return is_public or (caller in MANAGERS and MANAGERS[caller].may_call(self.header))


@dataclass(frozen=True)
class Needs:
    calls: dict[str, frozenset[str]]  # by entry
    stacks: dict[str, int]  # the deepest, by entry
    largest_frame: int


@dataclass(frozen=True)
class Prebuilt:
    folder: Path
    version: str  # of the sources
    traced: bool
    functions: dict[str, SystemFunction]
    objects: dict[str, list[Path]]  # by part; also "kernel-FLUSH" and "library"
    entries: dict[str, list[str]]  # by part
    compile_commands: list[dict[str, object]]
    needs: dict[str, Needs]  # by part, and only with an MPU
    #: Those of all extensions. They have the last slots, so that a system without them has no room for them.
    extension_functions: dict[str, SystemFunction]
    macros: dict[str, list[str]] = field(default_factory=dict)  # by each part that is a variant

    def has(self, part: str, feature: str) -> bool:
        """As HAS() in that part's source."""
        return f"WITHOUT_{feature}" not in self.macros.get(part, ())

    @property
    def first_free_slot(self) -> int:
        return 1 + max(entry.slot for entry in self.functions.values())


def chip_header(board: Board) -> str:
    """The facts of chip.toml that C and assembly need."""
    chip, interrupts = board.chip, board.chip.facts.interrupts
    alarm = _SYSTICK if interrupts.alarm is None else interrupts.alarm
    facts = {"INTERRUPTS": interrupts.last + 1, "FIRST_IRQ": interrupts.first, "ALARM_IRQ": alarm}
    facts |= {key.upper(): value for key, value in board.for_chip.items()}
    facts |= {name.upper(): kept.address for name, kept in chip.facts.kept.items()}
    facts |= {"WATCHDOG": chip.watchdog.address} if chip.watchdog else {}
    return "".join(f"#define CHIP_{name} {value:#x}\n" for name, value in facts.items())


class Builder:
    def __init__(self, board: Board, folder: Path, traced: bool, ranked: bool) -> None:
        self.board, self.folder, self.traced, self.ranked = board, folder, traced, ranked
        self.stage = Stage(folder, "system")
        self.command = self.compiler()
        self.smallest = list(_SMALLEST) if board.compact else []
        self.functions: dict[str, SystemFunction] = {}

    @cached_property
    def lifecycle(self) -> dict[str, Function]:
        return {f.name: f for f in self.read(SOURCE_ROOT / "interfaces/component/lifecycle.h")}

    def read(self, header: Path) -> tuple[Function, ...]:
        command = [*compiler(self.board), *common_flags(), f"-I{SOURCE_ROOT / 'interfaces'}"]
        return read_interface(header, command, SOURCE_ROOT, self.board.call_size).functions

    def sources(self, part: str, pattern: str) -> list[Path]:
        return [
            file for folder in source_folders(self.board, part) for file in visible_files(folder, pattern)
        ]

    def compiler(self, part: str | None = None) -> list[str]:
        traced = ["-DPATINA_TRACE"] * (self.traced and part != "kernel")
        return system_compiler(self.board, self.folder, part) + traced

    def client_headers(self, manager: Manager, extension: str | None = None) -> None:
        for header in manager.manifest.extensions[extension] if extension else manager.manifest.headers:
            text = f"#pragma once\n#include <{header}>\n#include <call/marshal.h>\n"
            for function in self.read(SOURCE_ROOT / "interfaces" / header):
                slot = ABI["SLOT_FIRST_FREE"] + len(self.functions)
                self.functions[function.name] = SystemFunction(
                    function, manager.name, slot, header, extension
                )
                text += inline_client_stub(function, slot, manager.number)
            write_if_changed(self.folder / "stubs" / (header if extension else Path(header).name), text)

    def declare_functions(self) -> dict[str, SystemFunction]:
        """Writes all clients' stubs. It keeps the functions that every system has, and gives the others."""
        for manager in MANAGERS.values():
            self.client_headers(manager)
        common = dict(self.functions)
        for manager in MANAGERS.values():
            for extension in manager.manifest.extensions:
                self.client_headers(manager, extension)
        others = {name: entry for name, entry in self.functions.items() if name not in common}
        self.functions = common
        return others

    def served_by(self, manager: Manager) -> list[Function]:
        lifecycle = [INIT] * manager.is_initialised + [
            CLIENT_ENDED
        ] * manager.manifest.keeps_state_for_clients
        own = [entry.function for entry in self.functions.values() if entry.server == manager.name]
        return own + [self.lifecycle[name] for name in lifecycle]

    def entries(self, manager: Manager) -> list[str]:
        return [*own_entries(manager.name), *(ENTRY_PREFIX + f.name for f in self.served_by(manager))]

    def server_stubs(self, functions: list[Function], server: Server) -> str:
        stubs = (server_stub(function, function.name, server) for function in functions)
        return "#include <call/marshal.h>\n" + "".join(stubs)

    def lifecycle_stubs(self) -> str:
        return self.server_stubs(list(self.lifecycle.values()), Server.APPLICATION)

    def stem(self, part: str) -> str:
        """The scheduler for a policy lies beside the other, since all else is the same for both."""
        return f"{part}-ranked" if part == SCHEDULER and self.ranked else part

    def manager(self, manager: Manager) -> Path:
        name = self.stem(manager.name)
        flags = ["-DSCHED_RANKED"] * (name != manager.name)
        sources = self.sources(manager.name, "*.c")
        if manager.name not in (ROOT, SCHEDULER):
            sources += system_sources("lib/blockpoint/blockpoint.c")
        kind = Server.SCHEDULER if manager.name == SCHEDULER else Server.MANAGER
        stubs, command = (
            self.server_stubs(self.served_by(manager), kind),
            [*self.compiler(manager.name), *flags],
        )
        return self.stage.compile_together(name, sources, stubs, command, "-fwhole-program", *self.smallest)

    def kernels(self, *flushes: str) -> dict[str, list[Path]]:
        """For each `flush_predictor`. All the assembly is made for each, and only it can see the key."""
        command, sources = self.compiler("kernel"), self.sources("kernel", "*.c")
        offsets = next(source for source in sources if source.name == "offsets.c")
        sources.remove(offsets)
        recorder = ["kernel/trace/*.c", f"kernel/trace/{self.board.chip.cpu.arch}.S"] * self.traced
        listing = self.stage.compile(self.folder / "offsets.s", offsets, [*command, "-S"])
        include = self.stage.run(
            self.folder / "offsets.inc", [listing], ["grep", r"^\.equ", listing], capture=True
        )
        in_c = [*command, "-DFLUSH_PREDICTOR=@"]  # Made once for all values, so any use must be an error.
        whole = self.stage.compile_together("kernel", sources, "", in_c, *self.smallest)

        @cache
        def apart(source: Path, flush: str) -> Path:
            output = self.folder / f"{source.parent.name}-{source.stem}-{flush}.o"
            own = [*command, f"-DFLUSH_PREDICTOR=FLUSH_{flush}"] if flush else in_c
            return self.stage.compile(output, source, own, [include])

        others = [*self.sources("kernel", "*.S"), *system_sources(*recorder)]
        return {
            f"kernel-{flush}": [
                whole,
                *(apart(source, flush if source.suffix == ".S" else "") for source in others),
            ]
            for flush in flushes
        }

    def build(self, version: str) -> tuple[Prebuilt, list[Receipt | None]]:
        current = {Path(header).name for manager in MANAGERS.values() for header in manager.manifest.headers}
        for stale in (file for file in self.folder.glob("stubs/*.h") if file.name not in current):
            stale.unlink()
        others = self.declare_functions()
        memory = self.stage.compile(self.folder / "memory.o", SOURCE_ROOT / "lib/base/memory.S", self.command)
        objects = {name: [self.manager(manager), memory] for name, manager in MANAGERS.items()}
        objects["library"] = [
            *build_library(self.stage, self.board, self.command, self.lifecycle_stubs()),
            memory,
        ]
        write_if_changed(self.folder / "chip.h", chip_header(self.board))
        objects |= {name: [*own, memory] for name, own in self.kernels(*get_args(PredictorFlush)).items()}
        entries = {name: self.entries(manager) for name, manager in MANAGERS.items()}
        # A call of an undefined function has no instruction set, and newer linkers refuse to guess.
        policy = self.stage.compile(self.folder / "edf.o", EDF_POLICY, self.command)
        linked = objects | {SCHEDULER: objects[SCHEDULER] + [policy] * self.ranked}
        probes = {
            name: self.probe(self.stem(name), linked[name], entries[name])
            for name in MANAGERS
            if self.board.chip.cpu.protection == "mpu"
        }
        stubs = Inputs(tuple(map(str, [*(self.folder / "stubs").rglob("*.h"), self.folder / "chip.h"])))
        receipts = [Survey().receipt(stubs, time.time_ns()), *self.stage.finish()]
        needs = {name: needs_of(elf, entries[name]) for name, elf in probes.items()}
        commands = self.stage.compile_commands
        return Prebuilt(
            self.folder, version, self.traced, self.functions, objects, entries, commands, needs, others
        ), receipts

    def probe(self, name: str, objects: list[Path], entries: list[str]) -> Path:
        """Linked without its plan, which changes none of its code."""
        output = self.folder / f"{name}.elf"
        flags = ["-nostdlib", "-lgcc", "-Wl,--unresolved-symbols=ignore-all,--emit-relocs"]
        link_component(self.stage, self.board, output, objects, ANYWHERE, entries, *flags)
        return output


def needs_of(elf: Path, entries: list[str]) -> Needs:
    functions = read_call_graph(elf)
    depths = {f.name: deepest(functions, f.address) for f in functions.values() if f.name in entries}
    assert not any(depth.doubt for depth in depths.values()), f"{elf} has no bound on its stack"
    stacks = {name: depth.bytes for name, depth in depths.items()}
    marks = marks_in(elf, functions, CALL_PREFIX)
    calls = {
        f.name: frozenset().union(*(marks[each] for each in reached_from(functions, f.address)))
        for f in functions.values()
        if f.name in entries
    }
    return Needs(calls, stacks, max(function.frame for function in functions.values()))


def _folder(board: Board, traced: bool) -> Path:
    """Systems that differ in any of this keep their objects apart, and so do not rebuild each other's."""
    places = (cache_dir(), SOURCE_ROOT, board.chip.folder)
    target = (compiler(board), compiler_files(), board.call_size, board.compact, board.for_chip)
    name = hashlib.sha256(ascii((places, target)).encode()).hexdigest()[:24]
    return cache_dir() / "system" / (name + "-traced" * traced)


def _version_of_sources(board: Board) -> str:
    """Of all that decides which steps there are. The receipts know only what those steps have read."""
    tops, kinds = ("interfaces", "lib", "kernel", "components"), (".c", ".h", ".S", ".ld", "manager.toml")
    files = [file for file in system_sources(*(f"{top}/**/*" for top in tops)) if file.name.endswith(kinds)]
    files += sorted(file for kind in ("**/*.[chS]", "chip.toml") for file in board.chip.files(kind))
    return fingerprint(hashlib.sha256(b"".join(bytes(file) + file.read_bytes() for file in files)).digest())


def cached(record: Path, version: str, build: Callable[[], tuple[_Built, list[Receipt | None]]]) -> _Built:
    """Builds again only if something has changed, is missing or is damaged."""
    with exclusively(record.parent):
        kept: tuple[str, _Built, list[Receipt | None]] | None = recall(record)
        if not (kept and kept[0] == version and all(map(Survey().holds, kept[2]))):
            kept = (version, *build())
            store(record, kept)
    return kept[1]


def prebuild(board: Board, traced: bool = False, ranked: bool = False) -> Prebuilt:
    """A `ranked` scheduler takes a policy."""
    folder, version = _folder(board, traced), _version_of_sources(board)
    record = folder / ("prebuilt" + "-ranked" * ranked)
    return cached(record, version, lambda: Builder(board, folder, traced, ranked).build(version))
