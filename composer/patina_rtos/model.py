"""A checked system. Defaults are resolved, paths absolute, sizes in bytes and durations in ns.

Mappings keep the order of the script. Later passes rely on every name in here being defined.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from patina_rtos.board import Board, Limits
from patina_rtos.build_tables import LogLevel, OnExit, OnFault
from patina_rtos.cpus import PredictorFlush
from patina_rtos.device import Device
from patina_rtos.diagnostics import Diagnostic, Where
from patina_rtos.document import Origin
from patina_rtos.limits import HANDLER_REACH, MAX_PRIORITY
from patina_rtos.managers import FIRST_APPLICATION
from patina_rtos.package.manifest import DriverTable, Package
from patina_rtos.package.settings import Value
from patina_rtos.specialists import WRITER

CPP_SUFFIXES = (".cpp", ".cc", ".cxx")
PROGRAM_SUFFIX = ".bpf.c"


def program_symbol(source: Path) -> str:
    return re.sub(r"\W|^(?=\d)", "_", source.name.removesuffix(PROGRAM_SUFFIX), flags=re.ASCII) + "_program"


@dataclass(frozen=True)
class Use:
    server: str
    function: str | None  # None: all that the server provides

    @classmethod
    def parse(cls, text: str) -> "Use":
        server, dot, function = text.partition(".")
        return cls(server, function if dot else None)


@dataclass(frozen=True)
class Instance:
    """A package, as one table of the script uses it."""

    package: Package
    options: Mapping[str, Value]
    outside: Path | None = None  # where its outside source is
    has_own_copy: bool = False  # of that source, in place of the pinned one
    device: str | None = None  # the one that it drives
    driver: DriverTable | None = None  # its table for that one
    companion: str | None = None  # a second device that it needs
    divisors: Mapping[str, int] = field(default_factory=dict)
    access: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)  # every right of every client

    def total(self, right: str) -> int:
        """Of a number or of a list's entries, over all clients."""
        values = (held.get(right, 0) for held in self.access.values())
        return sum(value if isinstance(value, int) else len(value) for value in values)


@dataclass(frozen=True, kw_only=True)
class Build:
    """How some code is compiled, and what it is linked with."""

    sources: tuple[Path, ...] = ()
    include: tuple[Path, ...] = ()
    defines: Mapping[str, str] = field(default_factory=dict)  # each value is C text
    cflags: tuple[str, ...] = ()
    cxxflags: tuple[str, ...] = ()
    ldflags: tuple[str, ...] = ()
    archives: tuple[Path, ...] = ()
    libraries: tuple[str, ...] = ()  # keys of System.libraries
    provides: tuple[Path, ...] = ()
    crate: Path | None = None  # its folder
    instance: Instance | None = None

    @property
    def has_cpp(self) -> bool:
        return any(source.suffix in CPP_SUFFIXES for source in self.sources)

    @property
    def programs(self) -> list[Path]:
        """The sources of eBPF handlers."""
        return [source for source in self.sources if source.name.endswith(PROGRAM_SUFFIX)]


@dataclass(frozen=True)
class Library(Build):
    name: str
    per_user: bool
    warnings: bool
    indirect_calls: Mapping[str, Sequence[str]] = field(default_factory=dict)  # among its own functions


@dataclass(frozen=True)
class Handler:
    owner: str
    cost: int
    min_interval: int

    @property
    def room(self) -> int:
        """For its native code, of which the longest path is only a part."""
        return 16 * max(self.cost, 64)


@dataclass(frozen=True)
class Slot:
    code: int
    data: int
    trial: int
    thread_local: int | None  # None: what the built-in code takes, or a small default


@dataclass(frozen=True)
class Component(Build):
    name: str
    priority: int
    max_priority: int
    stack: int
    memory: int
    limits: Limits
    budget: int | None  # set together with `period`
    period: int | None
    call_size: int  # the most that a call of it carries each way
    uses: tuple[Use, ...]
    starts: tuple[str, ...]
    devices: tuple[str, ...]  # keys of System.devices
    dma_memory: int  # for each of its devices that is a bus master; whole pages
    watchdog: int | None
    grace: int | None
    may_reboot: bool
    may_inspect: bool
    may_restart: tuple[str, ...]
    log_level: LogLevel
    stdin: bool  # true of one component at most
    on_fault: OnFault
    on_exit: OnExit
    max_restarts: int | None  # None: no limit
    restart_delay: int
    starts_at_boot: bool  # False if some component's `starts` names it
    sealed: bool = False
    slot: Slot | None = None
    updates: tuple[str, ...] = ()
    handlers: Mapping[str, Handler] = field(default_factory=dict)  # by device
    is_specialist: bool = False  # a part of the system, which no script names
    # What the script states for the report's stacks, by the names as it spells them.
    indirect_calls: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    recursion: Mapping[str, int] = field(default_factory=dict)
    critical_section: int | None = None  # for the report's deadlines; None: not stated

    @property
    def servers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(use.server for use in self.uses))

    @property
    def is_whole(self) -> bool:
        """Whether it is one image, with a table of entries, that puts its own data back."""
        return self.sealed or bool(self.slot)

    @property
    def has_code(self) -> bool:
        """False for a slot that starts empty."""
        return bool(self.sources or self.libraries or self.archives or self.crate)

    @property
    def extensions(self) -> frozenset[str]:
        """Those whose calls it may make."""
        keys = {"input": self.stdin, "inspection": self.may_inspect, "restarts": bool(self.may_restart)}
        keys |= {"hangs": bool(self.watchdog), "sealed": self.sealed, "reload": self.is_whole}
        is_writer = self.is_specialist and self.name == WRITER
        keys |= {"updates": bool(self.slot or self.updates or is_writer), "writing": is_writer}
        keys |= {"updating": bool(self.updates), "handlers": bool(self.handlers)}
        return frozenset(extension for extension, is_given in keys.items() if is_given)

    def may_call(self, server: str, function: str) -> bool:
        return Use(server, None) in self.uses or Use(server, function) in self.uses


@dataclass(frozen=True)
class Channel:
    name: str
    sender: str  # the script's `from`
    receiver: str  # the script's `to`
    message_size: int | None  # set together with `depth`; None: one end creates the channel
    depth: int | None
    transport: Literal["shared", "copy"]


@dataclass(frozen=True)
class Region:
    name: str
    writers: tuple[str, ...]
    readers: tuple[str, ...]  # those that may only read
    size: int | None  # None: a component creates the region


@dataclass(frozen=True)
class Task:
    """What the script says of one periodic thread. Only the report reads it."""

    name: str
    component: str
    period: int
    deadline: int  # at most the period
    wcet: int
    priority: int
    critical_section: int
    takes_no_mutex: bool  # the script states a critical_section of 0
    slice: int | None  # None: not stated


@dataclass(frozen=True)
class System:
    name: str
    board: Board
    scheduler: Literal["fixed-priority", "edf"] | Path
    exit_with: str | None
    flush_predictor: PredictorFlush
    watchdog: int | None  # the chip's own
    on_halt: Literal["idle", "reboot"]
    components: Mapping[str, Component]
    channels: Mapping[str, Channel]
    regions: Mapping[str, Region]
    devices: Mapping[str, Device]  # the board's, then the script's
    tasks: Mapping[str, Task]
    common: Build  # what [system] gives every application and library
    libraries: Mapping[str, Library]  # those that some component links
    script: Path
    origin: Origin = field(repr=False, compare=False)
    warnings: tuple[Diagnostic, ...] = field(default=(), compare=False)
    update_keys: tuple[bytes, ...] = ()
    # While one of its components is built for a system in the field, what that system has.
    fielded_numbers: Mapping[str, int] = field(default_factory=dict)
    fielded_extensions: frozenset[str] | None = None

    def where(self, *key: str | int) -> Where:
        """The line of a key such as ("component", "app", "memory"), or of the nearest table around it."""
        return self.origin.where(*key)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Of the applications' domains: servers before their clients, and otherwise in the script's order."""
        numbers: dict[str, int] = {}

        def visit(name: str) -> None:
            if name not in numbers:
                for server in self.components[name].servers:
                    visit(server)
                numbers[name] = FIRST_APPLICATION + len(numbers)

        for name in self.components:
            visit(name)
        past_the_field = max(self.fielded_numbers.values(), default=0)
        return {name: self.fielded_numbers.get(name, past_the_field + n) for name, n in numbers.items()}

    @cached_property
    def extensions(self) -> frozenset[str]:
        """What its managers, kernel and library have beyond those of every system."""
        if self.fielded_extensions is not None:
            return self.fielded_extensions
        components = self.components.values()
        # Only as a guard does the thread that ends a trial get past one that spins at the top priority.
        has_guards = self.has_sentry or any(c.slot and c.max_priority == MAX_PRIORITY for c in components)
        appointments = ["appointments"] * any(
            self.devices[name].irqs for c in components for name in c.devices
        )
        return self.common_extensions.union(
            ["hangs"] * has_guards, appointments, *(component.extensions for component in components)
        )

    @cached_property
    def common_extensions(self) -> frozenset[str]:
        """Those whose calls every component may make."""
        return frozenset(["resets"] * bool(self.reboot_keys))

    @property
    def handlers(self) -> dict[str, Handler]:
        return {name: each for c in self.components.values() for name, each in c.handlers.items()}

    def reach_of_handlers(self, device: str) -> int:
        return min(self.devices[device].size, HANDLER_REACH)

    @property
    def slots(self) -> dict[str, Slot]:
        return {name: component.slot for name, component in self.components.items() if component.slot}

    @property
    def sealed(self) -> list[str]:
        return [name for name, component in self.components.items() if component.sealed]

    @property
    def reboot_keys(self) -> list[tuple[str, ...]]:
        """The keys by which the system can reboot."""
        keys: dict[tuple[str, ...], object] = {("system", "watchdog"): self.watchdog}
        keys["system", "on_halt"] = self.on_halt == "reboot"
        for name, component in self.components.items():
            keys["component", name, "may_reboot"] = component.may_reboot
            keys["component", name, "on_fault"] = component.on_fault == "reboot"
        return [key for key, is_given in keys.items() if is_given]

    @property
    def is_ranked(self) -> bool:
        """Whether a policy orders the threads of one priority."""
        return self.scheduler != "fixed-priority"

    @property
    def has_sentry(self) -> bool:
        """The supervisor's thread that enforces servers' grace, and feeds the chip's watchdog."""
        return bool(self.watchdog) or any(c.grace and c.provides for c in self.components.values())

    @property
    def reader(self) -> str | None:
        """Of the console's input."""
        return next((name for name, component in self.components.items() if component.stdin), None)

    def links_cpp(self, component: Component) -> bool:
        return any(build.has_cpp for build in (component, *self.libraries_of(component)))

    def libraries_of(self, user: Build) -> list[Library]:
        """With those that they name in turn, the nearest first. They may name each other."""
        names = list(user.libraries)
        for name in names:
            names += [other for other in self.libraries[name].libraries if other not in names]
        return [self.libraries[name] for name in names if self.libraries[name] is not user]
