"""The kernel's objects as C data. With an MMU the root domain would make the same by system calls."""

from collections.abc import Iterator

from patina_rtos.abi import ABI
from patina_rtos.compose.capability import Grant, domain_flags, domain_slot, thread_slot
from patina_rtos.compose.cdata import Array, CFile, Value
from patina_rtos.compose.entries import FAULT, SCHEDULER_ENTRY, THREAD_ENTRY
from patina_rtos.compose.kernel_plan import add_kernel_plan
from patina_rtos.compose.mpu.maps import FIRST_FREE_REGION, FlatPlacement
from patina_rtos.compose.stubs import ENTRY_PREFIX
from patina_rtos.managers import ROOT, SCHEDULER, SUPERVISOR
from patina_rtos.regions import SUBREGIONS

_INVOCATIONS = {"INVOKE": "path_invoke", "WIDE": "path_invoke_wide", "PAST_GATE": "path_invoke_past_gate"}


def _call(function: str, **members: Value) -> Value:
    return {**members, "call": function, "path": "path_call"}


_KERNELS_OWN: dict[int, Value] = {
    ABI["SLOT_CLOCK"]: _call("call_clock"),
    ABI["SLOT_ABORT"]: _call("call_abort"),
    ABI["SLOT_ALARM"]: {"path": "path_alarm"},
    ABI["SLOT_INTERRUPTS"]: _call("call_interrupts"),
    ABI["SLOT_IDLE"]: {"path": "path_idle"},
    ABI["SLOT_PREEMPTION_POINT"]: {"path": "path_preemption_point"},
    ABI["SLOT_FAULT"]: _call("call_fault"),
    ABI["SLOT_POWER"]: _call("call_power"),
    ABI["SLOT_DMA_SYNC"]: _call("call_dma_sync"),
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
        self.capabilities = {self.file.initialiser(_call("call_nothing")): 0}

    def _capability(self, grant: Grant) -> Value:
        if grant.invokes and grant.invokes[0] == SCHEDULER:
            return dict[str, Value](scheduler="&scheduler", entry=grant.first, path="path_scheduler")
        if grant.invokes:
            path = _INVOCATIONS[grant.kind]
            return dict[str, Value](domain=self.domain_in_slot[grant.source], entry=grant.first, path=path)
        if grant.kind == "RIGHTS":
            return _call("call_domain", domain=self.domain_in_slot[grant.source], rights=grant.first)
        if grant.source in _KERNELS_OWN:
            return _KERNELS_OWN[grant.source]
        thread = f"(struct thread *)threads[{grant.source - thread_slot(self.graph, 0)}]"
        if grant.kind == "DISPATCH":
            return {"thread": thread, "path": "path_dispatch"}
        return _call("call_thread", thread=thread)

    def _table(self, name: str) -> Array:
        held = {slot: _KERNELS_OWN[slot] for slot in (ABI["SLOT_CLOCK"], ABI["SLOT_ABORT"])}
        held |= {
            grant.slot: self._capability(grant) for grant in self.placement.grants if grant.holder == name
        }
        indexes = {
            slot: self.capabilities.setdefault(self.file.initialiser(capability), len(self.capabilities))
            for slot, capability in held.items()
        }
        return Array(self.placement.slot_counts[name], indexes)

    def _map(self, name: str) -> Value:
        layout, areas, window = self.layout, self.placement.areas[name], self.layout.windows.get(name)
        groups = -(-len(layout.pool) // (SUBREGIONS * layout.board.page_size))
        entries: list[Value] = [
            [_span(a.span), f"AREA_{a.kind}", a.access, a.is_switched, a.region] for a in areas
        ]
        return {
            "code": _span(layout.code[name]),
            "data": _span(layout.data[name]),
            "areas": Array.holding(entries),
            "area_count": len(areas),
            "mapped": Array(-(-len(areas) // 8)) if window else 0,
            "pool_pages": Array(2 * groups) if window else 0,
            "own_pages": [window.plan["heap"], window.plan["sharing"]] if window else [0, 0],
            "stack_reserve": layout.home_stacks[name].reserve,
            "first_spare_region": FIRST_FREE_REGION + sum(area.region > 0 for area in areas),
        }

    def _domain(self, name: str) -> dict[str, Value]:
        return {
            "own_space": {"protection": Array(1)},
            "slots": self._table(name),
            "slot_count": self.placement.slot_counts[name],
            "number": self.graph.numbers[name],
            "flags": domain_flags(self.graph, name),
            "thread_entry": self.placement.linked[name].symbols.get(THREAD_ENTRY, 0),
        }

    def _frames(self) -> Iterator[tuple[int, str, range]]:
        """Each thread's home, and then its visits. A created thread's stack is not known yet."""
        graph, layout = self.graph, self.layout
        stacks = {name: iter(area.pieces) for name, area in layout.visitor_stacks.items()}
        for threads in graph.threads:
            for index in threads.indexes:
                yield index, threads.home, range(0)
                yield from ((index, name, next(stacks[name])) for name in sorted(threads.visits))
        yield graph.thread_count, ROOT, range(0)
        yield graph.thread_count + 1, SCHEDULER, range(0)

    def _frame_tables(self) -> dict[str, Value]:
        graph, plans = self.graph, list[Value]()
        lent = {
            graph.own_threads[name].first: self.layout.home_stacks[name].pieces[0]
            for name in self.layout.lenders
        }
        numbers: dict[range | int, int] = {}
        stacks: dict[int, Value] = {}
        with_fpu = set()
        for index, name, stack in self._frames():
            number = numbers.setdefault(stack or lent.get(index, index), len(numbers))
            plans.append([index, graph.numbers[name], number])
            stacks |= {number: _span(stack)} if stack else {}
            with_fpu |= {number} if name in graph.applications else set()
        return {
            "frame_plans": Array.holding(plans),
            "frame_plan_count": len(plans),
            "visit_stacks": Array(max(stacks, default=0) + 1, stacks),
            "frames": Array(len(numbers)),
            "fpu_states": Array(len(with_fpu)),
        }

    def plan(self) -> CFile:
        graph, file, layout, linked = self.graph, self.file, self.layout, self.placement.linked
        words = f"sizeof(struct thread) / sizeof(void *) + {graph.domain_count}"
        file.declare(f"void *{{}}[{graph.thread_count + 2}][{words}]", "threads")
        for name, address in self.domains.items():
            file.declare("struct domain {}", address[1:], self._domain(name))
        file.define("kernel_capabilities", list(self.capabilities))

        domains: dict[int, Value] = {graph.numbers[name]: address for name, address in self.domains.items()}
        maps: dict[int, Value] = {
            number: Array.holding([self._map(name)]) for name, number in graph.numbers.items()
        }
        memory: dict[str, Value] = {
            "pool": _span(layout.pool),
            "domains": Array(graph.domain_count, domains),
            "maps": Array(graph.domain_count, maps),
            **self._frame_tables(),
            "edge_interrupts": Array.holding(graph.edge_interrupts),
            "edge_interrupt_count": len(graph.edge_interrupts),
            "threads": "threads",
            "thread_count": graph.thread_count + 2,
            "thread_bytes": "sizeof *threads",
            "root_stack": layout.home_stacks[ROOT].stack(),
            "scheduler_stack": layout.home_stacks[SCHEDULER].stack(),
            "interrupt_entry": linked[SCHEDULER].symbols[SCHEDULER_ENTRY],
            "fault_entry": linked[SUPERVISOR].symbols[ENTRY_PREFIX + FAULT],
            "fault_handler": graph.numbers[SUPERVISOR],
        }
        return add_kernel_plan(file, graph, memory)


def formed_kernel(placement: FlatPlacement) -> CFile:
    return _Former(placement).plan()
