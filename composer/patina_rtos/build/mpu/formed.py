"""The kernel's objects as C data. With an MMU the constructor would make the same by system calls."""

from patina_rtos.build.abi import ABI
from patina_rtos.build.cdata import CFile, Value, initialiser
from patina_rtos.build.grants import Grant, domain_flags, domain_slot, thread_slot
from patina_rtos.build.kernel_plan import add_kernel_plan
from patina_rtos.build.linked import THREAD_ENTRY, Tls
from patina_rtos.build.mpu.maps import FIRST_FREE_REGION, FlatPlacement
from patina_rtos.build.parts import FAULT, SCHEDULER_ENTRY
from patina_rtos.build.stubs import ENTRY_PREFIX
from patina_rtos.regions import SUBREGIONS

_INVOCATIONS = {"INVOKE": "path_invoke", "WIDE": "path_invoke_wide", "PAST_GATE": "path_invoke_past_gate"}


def _call(function: str, **members: Value) -> Value:
    return {**members, "call": function, "path": "path_call"}


_KERNELS_OWN: dict[int, Value] = {
    ABI["SLOT_CLOCK"]: _call("call_clock"),
    ABI["SLOT_ABORT"]: _call("call_abort"),
    ABI["SLOT_ALARM"]: _call("call_alarm"),
    ABI["SLOT_INTERRUPTS"]: _call("call_interrupts"),
    ABI["SLOT_IDLE"]: {"path": "path_idle"},
    ABI["SLOT_BREATHE"]: {"path": "path_breathe"},
    ABI["SLOT_FAULT"]: _call("call_fault"),
    ABI["SLOT_POWER"]: _call("call_power"),
}


def _span(span: range) -> Value:
    return [span.start, span.stop]


class _Former:
    def __init__(self, placement: FlatPlacement) -> None:
        self.placement, self.layout, self.graph = placement, placement.layout, placement.layout.graph
        self.file = CFile("formed.h")
        self.domains = {name: f"&domain{number}" for name, number in self.graph.numbers.items()}
        self.domain_in_slot = {domain_slot(self.graph, name): at for name, at in self.domains.items()}
        #: Each distinct capability once, with its index. An empty slot has the first.
        self.capabilities = {initialiser(_call("call_nothing")): 0}

    def _capability(self, grant: Grant) -> Value:
        if grant.invokes:
            path = "path_scheduler" if grant.invokes[0] == "sched" else _INVOCATIONS[grant.kind]
            return dict[str, Value](domain=self.domain_in_slot[grant.source], entry=grant.first, path=path)
        if grant.kind == "RIGHTS":
            return _call("call_domain", domain=self.domain_in_slot[grant.source], rights=grant.first)
        if grant.source in _KERNELS_OWN:
            return _KERNELS_OWN[grant.source]
        thread = f"(struct thread *)threads[{grant.source - thread_slot(self.graph, 0)}]"
        if grant.kind == "DISPATCH":
            return {"thread": thread, "path": "path_dispatch"}
        return _call("call_thread", thread=thread)

    def _table(self, name: str) -> str:
        held = {slot: _KERNELS_OWN[slot] for slot in (ABI["SLOT_CLOCK"], ABI["SLOT_ABORT"])}
        held |= {
            grant.slot: self._capability(grant) for grant in self.placement.grants if grant.holder == name
        }
        indexes = {
            slot: self.capabilities.setdefault(initialiser(capability), len(self.capabilities))
            for slot, capability in held.items()
        }
        return self.file.array("table_entry", self.placement.slot_counts[name], indexes)

    def _map(self, name: str) -> Value:
        layout, areas, window = self.layout, self.placement.areas[name], self.layout.windows.get(name)
        application = self.graph.applications.get(name)
        groups = -(-len(layout.pool) // (SUBREGIONS * layout.board.page_size))
        entries: list[Value] = [
            [_span(a.span), f"AREA_{a.kind}", a.access, a.is_switched, a.region] for a in areas
        ]
        return {
            "code": _span(layout.code[name]),
            "data": _span(layout.data[name]),
            "areas": self.file.array("const struct area", len(areas), entries),
            "area_count": len(areas),
            "mapped": self.file.array("uint8_t", -(-len(areas) // 8)) if window else 0,
            "pool_pages": self.file.array("uint8_t", 2 * groups) if window else 0,
            "own_pages": [window.plan["heap"], window.plan["sharing"]] if window else [0, 0],
            "stack_reserve": (application.probe.tls if application else Tls()).reserve,
            "first_spare_region": FIRST_FREE_REGION + sum(area.region > 0 for area in areas),
        }

    def _domain(self, name: str) -> dict[str, Value]:
        memory_map = self.file.array("const struct memory_map", 1, [self._map(name)])
        return {
            "own_space": [self.file.array("struct protection", 1, [{"map": memory_map}])],
            "slots": self._table(name),
            "slot_count": self.placement.slot_counts[name],
            "number": self.graph.numbers[name],
            "flags": domain_flags(name),
            "thread_entry": self.placement.linked[name].symbols.get(THREAD_ENTRY, 0),
        }

    def _frames(self) -> list[tuple[int, str, range]]:
        """Each thread's home, and then its visits in the order of their stacks."""
        graph, frames = self.graph, []
        stacks = {name: iter(area.pieces) for name, area in self.layout.visitor_stacks.items()}
        for threads in graph.threads:
            for index in threads.indexes:
                visits = sorted(
                    ((index, name, next(stacks[name])) for name in threads.visits),
                    key=lambda v: (v[2].start, v[1]),
                )
                frames += [(index, threads.home, range(0)), *visits]
        return [
            *frames,
            (graph.thread_count, "constructor", range(0)),
            (graph.thread_count + 1, "sched", range(0)),
        ]

    def plan(self) -> CFile:
        graph, file, layout, linked = self.graph, self.file, self.layout, self.placement.linked
        words = f"sizeof(struct thread) / sizeof(void *) + {graph.domain_count}"
        file.define(f"static void *threads[{graph.thread_count + 2}][{words}]")
        for name, address in self.domains.items():
            file.define(f"static struct domain {address[1:]}", self._domain(name))
        file.define("const struct capability kernel_capabilities[]", list(self.capabilities))

        frames = self._frames()
        plans: list[Value] = [[index, graph.numbers[name], _span(stack)] for index, name, stack in frames]
        domains: dict[int, Value] = {graph.numbers[name]: address for name, address in self.domains.items()}
        memory: dict[str, Value] = {
            "pool": _span(layout.pool),
            "domains": file.array("struct domain *const", graph.domain_count, domains),
            "frame_plans": file.array("const struct frame_plan", len(plans), plans),
            "frame_plan_count": len(plans),
            "edge_interrupts": file.array(
                "const uint16_t", len(graph.edge_interrupts), graph.edge_interrupts
            ),
            "edge_interrupt_count": len(graph.edge_interrupts),
            "threads": "threads",
            "thread_count": graph.thread_count + 2,
            "thread_bytes": "sizeof *threads",
            "frames": file.array("struct whole_frame", len({(index, stack) for index, _, stack in frames})),
            "fpu_states": file.array(
                "struct fpu_state", sum(name in graph.applications for _, name, _ in frames)
            ),
            "constructor_stack": layout.home_stacks["constructor"].stack(),
            "scheduler_stack": layout.home_stacks["sched"].stack(),
            "interrupt_entry": linked["sched"].symbols[SCHEDULER_ENTRY],
            "fault_entry": linked["procmgr"].symbols[ENTRY_PREFIX + FAULT],
        }
        return add_kernel_plan(file, graph, memory)


def formed_kernel(placement: FlatPlacement) -> CFile:
    return _Former(placement).plan()
