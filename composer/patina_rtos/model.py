"""A checked system. Defaults are resolved, paths absolute, sizes in bytes and durations in ns.

Mappings keep the order of the script. Later passes rely on every name in here being defined.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from patina_rtos.board import Board, Device, Limits
from patina_rtos.diagnostics import Where
from patina_rtos.document import Document

__all__ = ["Channel", "Component", "Device", "Limits", "Region", "System", "Task", "Use"]


@dataclass(frozen=True)
class Use:
    server: str
    function: str | None  # None: all that the server provides

    @classmethod
    def parse(cls, text: str) -> "Use":
        server, dot, function = text.partition(".")
        return cls(server, function if dot else None)


@dataclass(frozen=True)
class Component:
    name: str
    sources: tuple[Path, ...]
    include: tuple[Path, ...]
    defines: Mapping[str, str]  # each value is C text
    cflags: tuple[str, ...]
    libraries: tuple[Path, ...]
    priority: int
    max_priority: int
    stack: int
    memory: int
    limits: Limits
    budget: int | None  # set together with `period`
    period: int | None
    provides: tuple[Path, ...]
    call_size: int  # the most that a call of it carries each way
    uses: tuple[Use, ...]
    starts: tuple[str, ...]
    devices: tuple[str, ...]  # keys of System.devices
    dma_memory: int  # for each of its devices that is a bus master; whole pages
    on_fault: Literal["stop", "restart", "halt"]
    max_restarts: int | None  # None: no limit
    restart_delay: int
    starts_at_boot: bool  # False if some component's `starts` names it
    driver: Literal["uart", "gpio", "leds"] | None = (
        None  # the shipped driver that the fields above come from
    )
    # What the script states for the report's stacks, by the names as it spells them.
    indirect_calls: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    recursion: Mapping[str, int] = field(default_factory=dict)
    critical_section: int | None = None  # for the report's deadlines; None: not stated

    @property
    def servers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(use.server for use in self.uses))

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
    components: Mapping[str, Component]
    channels: Mapping[str, Channel]
    regions: Mapping[str, Region]
    devices: Mapping[str, Device]  # the board's, then the script's
    tasks: Mapping[str, Task]
    document: Document = field(repr=False, compare=False)

    @property
    def script(self) -> Path:
        return self.document.path

    def where(self, *key: str | int) -> Where:
        """The line of a key such as ("component", "app", "memory"), or of the nearest table around it."""
        return self.document.where(*key)
