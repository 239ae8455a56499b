"""Which parts and threads the system has, and where each thread can go."""

from dataclasses import dataclass, field
from functools import cached_property

from patina_rtos.compose.abi import ABI, power_of_two
from patina_rtos.compose.applications import Application
from patina_rtos.compose.parts import ALWAYS_PRESENT, FAULT, PARTS
from patina_rtos.compose.prebuilt import Prebuilt
from patina_rtos.compose.stubs import ENTRY_PREFIX
from patina_rtos.limits import MAX_PRIORITY
from patina_rtos.model import System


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

    def __post_init__(self) -> None:
        used = {manager for name in self.applications for manager in self.managers_of(name)}
        self.numbers = {name: part.number for name, part in PARTS.items() if name in (*ALWAYS_PRESENT, *used)}
        self.numbers |= {name: application.number for name, application in self.applications.items()}

        self.reach = {}
        for name, application in self.applications.items():
            managers = {"procmgr", *self.managers_of(name)} - {"sched"}
            managers |= {further for manager in managers for further in PARTS[manager].visits}
            servers = application.component.servers
            self.reach[name] = frozenset(managers & self.numbers.keys()).union(
                servers, *(self.reach[s] for s in servers)
            )

        self.threads = []
        self.boot = self._add(1, "procmgr", "procmgr", self._managers_with_init(), MAX_PRIORITY)
        self.console = self._add(1, "console", "console", frozenset(), MAX_PRIORITY)
        self.keepers, self.own_threads = {}, {}
        for name, application in self.applications.items():
            component = application.component
            visits = self.reach[name] | {name, "constructor", "console"}
            self.keepers[name] = self._add(1, "procmgr", name, visits, component.priority)
            creates = "sched_thread_reserve" in application.probe.calls
            count = component.limits.threads if creates else int(application.has_main)
            self.own_threads[name] = self._add(count, name, name, self.reach[name])

    def _managers_with_init(self) -> frozenset[str]:
        return frozenset(
            name for name in self.parts if PARTS[name].keeps_state_for_clients or name == "console"
        )

    def _add(
        self, count: int, home: str, acts_for: str, visits: frozenset[str], priority: int = 0
    ) -> Threads:
        self.threads.append(Threads(self.thread_count, count, home, acts_for, visits, priority))
        return self.threads[-1]

    @property
    def parts(self) -> list[str]:
        return [name for name in PARTS if name in self.numbers]

    @property
    def processes(self) -> list[str]:
        """What can end while the system goes on."""
        return [name for name in self.numbers if name not in PARTS or not PARTS[name].is_vital]

    @property
    def thread_count(self) -> int:
        return self.threads[-1].indexes.stop if self.threads else 0

    @property
    def thread_mask(self) -> int:
        return power_of_two(self.thread_count) - 1

    @property
    def domain_count(self) -> int:
        return ABI["DOMAIN_FIRST_APPLICATION"] + len(self.applications)

    @cached_property
    def never_called(self) -> frozenset[str]:
        """What the library would call only for a kind of channel that this system lacks."""
        copies = any(channel.transport == "copy" for channel in self.system.channels.values())
        return frozenset(() if copies else ("chanmgr_send", "chanmgr_receive", "chanmgr_is_ready"))

    def calls(self, name: str, *functions: str) -> bool:
        return not self.applications[name].probe.calls.isdisjoint(functions)

    def lockable_domains(self, name: str) -> list[int]:
        """Where an application's threads can take a preemption lock."""
        places = {name, *self.reach[name]} & self.applications.keys()
        return sorted(
            self.numbers[place] for place in places if self.calls(place, "sched_preemption_enabled")
        )

    def managers_of(self, name: str) -> set[str]:
        """The parts that keep something for an application."""
        functions = self.prebuilt.functions
        called = {functions[call].server for call in self.applications[name].probe.calls if call in functions}
        return called | {"capmgr"} if "chanmgr" in called else called

    def entries(self, part: str) -> list[str]:
        """Where the parts' needs are known, a function that nobody calls is left out."""
        needs = [self.prebuilt.needs[name] for name in self.parts if name in self.prebuilt.needs]
        called = {FAULT}.union(
            *(n.calls for n in needs), *(a.probe.calls for a in self.applications.values())
        )
        called -= self.never_called
        unused = {ENTRY_PREFIX + name for name in self.prebuilt.functions if needs and name not in called}
        return [entry for entry in self.prebuilt.entries[part] if entry not in unused]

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
        """The threads that get call buffers there. In procmgr only its own threads print."""
        if name == "procmgr":
            return [threads.first for threads in self.threads if threads.home == name]
        return self.threads_in(name)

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
        return [(self.system.board.console, "console"), *owned]

    def interrupt(self, device: str) -> int:
        """As the kernel numbers it; 0 for none."""
        irq = self.system.devices[device].irq
        return 0 if irq is None else irq + self.system.board.chip.first_irq

    @property
    def edge_interrupts(self) -> list[int]:
        edges = (self.interrupt(d) for d, _ in self.devices if self.system.devices[d].trigger == "edge")
        return [number for number in edges if number]
