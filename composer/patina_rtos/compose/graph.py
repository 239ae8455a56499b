"""Which parts and threads the system has, and where each thread can go."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from patina_rtos.abi import power_of_two
from patina_rtos.compose.applications import Application
from patina_rtos.compose.entries import FAULT
from patina_rtos.compose.prebuilt import Prebuilt
from patina_rtos.compose.stubs import ENTRY_PREFIX
from patina_rtos.device import Device
from patina_rtos.limits import MAX_PRIORITY
from patina_rtos.managers import ABILITIES, CONSOLE, FIRST_APPLICATION, MANAGERS, ROOT, SCHEDULER, SUPERVISOR
from patina_rtos.model import System
from patina_rtos.specialists import WRITER

#: Fewer would save next to nothing, and make more variants to build.
_LEAST_LEVELS = 8
#: Thumb's instructions for coprocessors 10 and 11. A constant may pass for one, which only costs room.
_FPU_ENCODING = re.compile(
    rb"(?=.[\xec-\xee\xfc-\xfe].[%b])" % re.escape(bytes(b for b in range(256) if b & 0xE == 0xA)), re.DOTALL
)
#: The one in greet.c, which is skipped then.
_FPU_INSTRUCTIONS_IN_LIBRARY = 1


@dataclass(frozen=True)
class Threads:
    """Threads with consecutive indexes, alike in their rights."""

    first: int
    count: int
    home: str
    acts_for: str
    visits: frozenset[str]
    priority: int = 0  # of a system part's thread; there is then one

    @property
    def indexes(self) -> range:
        return range(self.first, self.first + self.count)


@dataclass
class Graph:
    system: System
    prebuilt: Prebuilt
    applications: dict[str, Application]
    numbers: dict[str, int] = field(init=False)  # of the domains that are present, in order
    reach: dict[str, frozenset[str]] = field(init=False)  # where a thread can go from an application
    threads: list[Threads] = field(init=False)
    keepers: dict[str, Threads] = field(init=False)
    own_threads: dict[str, Threads] = field(init=False)
    wardens: dict[str, Threads] = field(init=False)  # by the component whose watchdog each enforces
    sentry: Threads | None = field(init=False)

    def __post_init__(self) -> None:
        used = {manager for name in self.applications for manager in self.managers_of(name)}
        self.numbers = {
            name: m.number for name, m in MANAGERS.items() if name in used or not m.manifest.optional
        }
        self.numbers |= {name: application.number for name, application in self.applications.items()}

        self.reach = {}
        for name, application in self.applications.items():
            managers = {SUPERVISOR, *self.managers_of(name)} - {SCHEDULER}
            for manager in reversed(MANAGERS.values()):
                managers |= manager.visits if manager.name in managers else set()
            servers = application.component.servers
            self.reach[name] = frozenset(managers & self.numbers.keys()).union(
                servers, *(self.reach[s] for s in servers)
            )

        self.threads = []
        initialised = frozenset(name for name in self.parts if MANAGERS[name].is_initialised)
        self.boot = self._add(1, SUPERVISOR, SUPERVISOR, initialised, MAX_PRIORITY)
        self.console = self._add(1, CONSOLE, CONSOLE, frozenset(), MAX_PRIORITY)
        self.keepers, self.own_threads = {}, {}
        for name, application in self.applications.items():
            component = application.component
            visits = self.reach[name] | {name, ROOT, CONSOLE}
            visits |= {WRITER, *self.reach[WRITER]} if component.slot else set()  # to roll back
            self.keepers[name] = self._add(1, SUPERVISOR, name, visits, component.priority)
            count = component.limits.threads if self.can(name, "make_threads") else int(application.has_main)
            self.own_threads[name] = self._add(count, name, name, self.reach[name])
        self.wardens = {
            name: self._add(1, SUPERVISOR, SUPERVISOR, frozenset({CONSOLE}), MAX_PRIORITY)
            for name, application in self.applications.items()
            if application.component.watchdog
        }
        self.sentry = None
        if self.system.has_sentry:
            self.sentry = self._add(1, SUPERVISOR, SUPERVISOR, frozenset(), MAX_PRIORITY)

    def _add(
        self, count: int, home: str, acts_for: str, visits: frozenset[str], priority: int = 0
    ) -> Threads:
        self.threads.append(Threads(self.thread_count, count, home, acts_for, visits, priority))
        return self.threads[-1]

    @property
    def guards(self) -> list[Threads]:
        """They are the last threads."""
        return [*self.wardens.values(), *filter(None, [self.sentry])]

    def graced_servers(self, name: str) -> dict[str, int]:
        """Those that an application's threads can reach, with their grace. Each comes before its clients."""
        servers = (each.component for other, each in self.applications.items() if other in self.reach[name])
        return {server.name: server.grace for server in servers if server.grace and server.provides}

    def ceiling(self, name: str) -> int:
        """The highest priority that an application's threads can take."""
        component = self.system.components[name]
        return component.max_priority if self.can(name, "set_parameters") else component.priority

    @property
    def parts(self) -> list[str]:
        return [name for name in MANAGERS if name in self.numbers]

    @property
    def processes(self) -> list[str]:
        """What can end while the system goes on."""
        return [name for name in self.numbers if name not in MANAGERS or not MANAGERS[name].manifest.vital]

    @property
    def whole(self) -> list[str]:
        return [name for name, component in self.system.components.items() if component.is_whole]

    @property
    def thread_count(self) -> int:
        return self.threads[-1].indexes.stop if self.threads else 0

    @property
    def thread_mask(self) -> int:
        return power_of_two(self.thread_count) - 1

    @property
    def domain_count(self) -> int:
        return FIRST_APPLICATION + len(self.applications)

    @property
    def copies_messages(self) -> bool:
        return any(channel.transport == "copy" for channel in self.system.channels.values())

    @cached_property
    def never_called(self) -> frozenset[str]:
        """What the library would call only for a kind of channel that this system lacks."""
        return frozenset(() if self.copies_messages else ABILITIES["copy_messages"])

    def calls(self, name: str, *functions: str) -> bool:
        return not self.applications[name].calls.isdisjoint(functions)

    def can(self, name: str, *abilities: str) -> bool:
        """Any of them, by the calls in an application's image."""
        return any(self.calls(name, *ABILITIES[ability]) for ability in abilities)

    def anyone_can(self, *abilities: str) -> bool:
        return any(self.can(name, *abilities) for name in self.applications)

    @cached_property
    def level_bits(self) -> int:
        """Of the scheduler's levels. The last is for the system's threads, and is a level of their own
        unless an application has the top priority too."""
        highest = max(map(self.ceiling, self.applications), default=0) if self.is_tailored else MAX_PRIORITY
        return min(max(highest + 1, _LEAST_LEVELS - 1), MAX_PRIORITY).bit_length()

    def level(self, priority: int) -> int:
        return min(priority, (1 << self.level_bits) - 1)

    @property
    def is_tailored(self) -> bool:
        """Whether the managers and the kernel lack what this system does not use."""
        return self.system.board.compact and self.system.board.chip.cpu.protection == "mpu"

    def limits(self, limit: str, *abilities: str) -> dict[str, int]:
        """By application. One that cannot make such an object gets no room for one."""
        able = (name for name in self.applications if self.can(name, *abilities))
        return {name: getattr(self.system.components[name].limits, limit) for name in able}

    @cached_property
    def channel_limits(self) -> dict[str, int]:
        """Only channels that are made at run time count."""
        any_made = self.anyone_can("make_channels")
        return self.limits("channels", "make_channels", "open_channels") if any_made else {}

    @property
    def channel_count(self) -> int:
        return sum(self.channel_limits.values()) + len(self.system.channels)

    def lockable_domains(self, name: str) -> list[int]:
        """Where an application's threads can take a preemption lock."""
        places = {name, *self.reach[name]} & self.applications.keys()
        return sorted(self.numbers[place] for place in places if self.can(place, "lock_preemption"))

    def managers_of(self, name: str) -> set[str]:
        """The parts that keep something for an application."""
        functions = self.prebuilt.functions
        called = {functions[call].server for call in self.applications[name].calls if call in functions}
        return called.union(*(MANAGERS[manager].manifest.needs for manager in called))

    @cached_property
    def _uncalled_entries(self) -> set[str]:
        """Empty unless the parts' needs are known. What only such an entry would call is among them."""
        needs = [self.prebuilt.needs[name] for name in self.parts if name in self.prebuilt.needs]
        uncalled = {ENTRY_PREFIX + name for name in self.prebuilt.functions if needs}
        called = {FAULT}.union(*(application.calls for application in self.applications.values()))
        while found := uncalled & {ENTRY_PREFIX + name for name in called - self.never_called}:
            uncalled -= found
            called = called.union(
                *(calls for n in needs for entry, calls in n.calls.items() if entry not in uncalled)
            )
        return uncalled

    def entries(self, part: str) -> list[str]:
        """A function that nobody calls is left out."""
        return [entry for entry in self.prebuilt.entries[part] if entry not in self._uncalled_entries]

    def clients_of(self, manager: str) -> list[str]:
        return [name for name in self.applications if manager in self.managers_of(name)]

    def visitors(self, name: str) -> list[Threads]:
        return [threads for threads in self.threads if threads.count and name in threads.visits]

    def threads_in(self, name: str) -> list[int]:
        return [
            i
            for threads in self.threads
            if name == threads.home or name in threads.visits
            for i in threads.indexes
        ]

    def callers_in(self, name: str) -> list[int]:
        """The threads that get call buffers there. In the supervisor only its own threads print."""
        if name == SUPERVISOR:
            return [threads.first for threads in self.threads if threads.home == name]
        return self.threads_in(name)

    def uses_fpu(self, name: str) -> bool:
        """On a compact board, an application with no instruction for the FPU gets no room for its state."""
        if not self.is_tailored or self.system.components[name].slot:
            return True
        code = self.applications[name].probe.segments[0].contents
        return (
            sum(found.start() % 2 == 0 for found in _FPU_ENCODING.finditer(code))
            > _FPU_INSTRUCTIONS_IN_LIBRARY
        )

    def is_solitary(self, name: str) -> bool:
        """Has it one thread, and no clients? Its keeper then never leaves home while that thread lives."""
        has_clients = any(name in other.servers for other in self.system.components.values())
        return self.applications[name].has_main and self.own_threads[name].count == 1 and not has_clients

    @cached_property
    def neighbours(self) -> set[tuple[str, str]]:
        """Pairs that the script links, both ways round, and each application with itself."""
        system = self.system
        groups = [(channel.sender, channel.receiver) for channel in system.channels.values()]
        groups += [
            (name, other) for name, c in system.components.items() for other in (name, *c.servers, *c.starts)
        ]
        members = [*groups, *(region.writers + region.readers for region in system.regions.values())]
        return {(a, b) for group in members for a in group for b in group}

    @cached_property
    def devices(self) -> list[tuple[str, str]]:
        """Each device that has a driver, with the driver. The console's comes first."""
        owned = [(device, name) for name, c in self.system.components.items() for device in c.devices]
        return [(self.system.board.console, CONSOLE), *owned]

    def opened_devices(self, name: str) -> list[Device]:
        """Those that an application has, if it can open one."""
        owned = self.system.components[name].devices if self.can(name, "open_devices") else ()
        return [self.system.devices[device] for device in owned]

    def interrupts(self, device: str) -> list[int]:
        """As the kernel numbers them. Without input, the console takes only its first."""
        board, irqs = self.system.board, self.system.devices[device].irqs
        only_sends = device == board.console and not self.system.reader
        return [irq + board.chip.cpu.first_irq for irq in (irqs[:1] if only_sends else irqs)]

    @property
    def edge_interrupts(self) -> list[int]:
        edges = (device for device, _ in self.devices if self.system.devices[device].trigger == "edge")
        return [number for device in edges for number in self.interrupts(device)]
