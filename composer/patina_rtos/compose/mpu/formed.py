"""The kernel's objects as C data. With an MMU the root domain would make the same by system calls."""

from patina_rtos.abi import ABI
from patina_rtos.compose.capability import Grant, domain_flags, domain_slot, thread_slot
from patina_rtos.compose.cdata import Array, CFile, Element, Value
from patina_rtos.compose.entries import FAULT, SCHEDULER_ENTRY, THREAD_ENTRY
from patina_rtos.compose.graph import Graph
from patina_rtos.compose.handler_plan import add_handlers_plan
from patina_rtos.compose.kernel_plan import add_kernel_plan
from patina_rtos.compose.layout import span_of
from patina_rtos.compose.mpu.maps import FIRST_FREE_REGION, FlatPlacement
from patina_rtos.compose.sealed_plan import add_sealed_plan
from patina_rtos.compose.stubs import ENTRY_PREFIX
from patina_rtos.compose.toolchain import leaving_out
from patina_rtos.managers import MEMORY, ROOT, SCHEDULER, SUPERVISOR
from patina_rtos.regions import SUBREGIONS
from patina_rtos.specialists import TRANSLATOR

_INVOCATIONS = {"INVOKE": "path_invoke", "WIDE": "path_invoke_wide", "PAST_GATE": "path_invoke_past_gate"}
_SEALED_INVOCATIONS = {"INVOKE": "path_sealed", "WIDE": "path_sealed_wide"}
_BY_RIGHT = {ABI["RIGHT_STOP"]: "call_stop", ABI["RIGHT_WINDOW"]: "call_domain"}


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


class _Former:
    def __init__(self, placement: FlatPlacement) -> None:
        self.placement, self.layout, self.graph = placement, placement.layout, placement.layout.graph
        self.file = CFile("formed.h")
        self.domains = {name: f"&domain{number}" for name, number in self.graph.numbers.items()}
        self.domain_in_slot = {domain_slot(self.graph, name): at for name, at in self.domains.items()}
        self.with_fpu = {name for name in self.graph.applications if self.graph.uses_fpu(name)}
        #: Each distinct capability once, with its index. An empty slot has the first.
        self.capabilities = {self.file.initialiser(_call("call_nothing")): 0}

    def _capability(self, grant: Grant) -> Value:
        if grant.invokes and grant.invokes[0] == SCHEDULER:
            return dict[str, Value](scheduler="&scheduler", entry=grant.first, path="path_scheduler")
        if grant.invokes:
            is_sealed = grant.invokes[0] in self.graph.system.sealed
            if is_sealed and grant.kind == "PAST_GATE":
                return _call("call_sealed_init", domain=self.domain_in_slot[grant.source])
            path = (_SEALED_INVOCATIONS if is_sealed else _INVOCATIONS)[grant.kind]
            return dict[str, Value](domain=self.domain_in_slot[grant.source], entry=grant.first, path=path)
        if grant.kind == "RIGHTS":
            return _call(_BY_RIGHT[grant.first], domain=self.domain_in_slot[grant.source])
        if grant.source in _KERNELS_OWN:
            return _KERNELS_OWN[grant.source]
        thread = f"&threads[{grant.source - thread_slot(self.graph, 0)}]"
        if grant.kind == "DISPATCH":
            return {"thread": thread, "path": "path_dispatch"}
        return _call("call_thread", thread=thread)

    def _table(self, name: str) -> Array:
        held = {slot: _KERNELS_OWN[slot] for slot in (ABI["SLOT_CLOCK"], ABI["SLOT_ABORT"])}
        held |= {ABI["SLOT_SEAL"]: _call("call_seal")} if name in self.graph.system.sealed else {}
        if name == TRANSLATOR and self.graph.system.handlers:
            held[ABI["SLOT_HANDLERS"]] = _call("call_handlers")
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
            [span_of(a.span), f"AREA_{a.kind}", a.access, a.is_switched, a.region] for a in areas
        ]
        pool: dict[str, Value] = {}
        own = layout.own_pages.get(
            name, range(window.plan["heap"], window.plan["sharing"]) if window else None
        )
        if own is not None and layout.pool:
            pool["pool"] = [{"pages": Array(2 * groups), "own": span_of(own)}]
        return {
            **pool,
            "code": span_of(layout.code[name]),
            "data": span_of(layout.data[name]),
            "areas": Array.holding(entries),
            "area_count": len(areas),
            "mapped": Array(-(-len(areas) // 8)) if window else 0,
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
            "thread_entry": self.placement.linked[name].entry(THREAD_ENTRY),
        }

    def _visits(self) -> list[dict[str, range]]:
        """By thread, its stack in each domain that it can call."""
        stacks = {name: iter(area.pieces) for name, area in self.layout.visitor_stacks.items()}
        each = (threads for threads in self.graph.threads for _ in threads.indexes)
        return [{name: next(stacks[name]) for name in sorted(threads.visits)} for threads in each]

    def _threads(self) -> dict[str, Value]:
        """A frame goes by its stack, or else by the thread whose home it is."""
        graph, layout, visits = self.graph, self.layout, self._visits()
        homes = [*(threads.home for threads in graph.threads for _ in threads.indexes), SCHEDULER, ROOT]
        home_frames: list[range | int] = [*range(len(homes) - 1), layout.home_stacks[ROOT].pieces[0]]
        for name in layout.lenders:  # Its thread has no capability for what the keeper's table has more.
            index = graph.own_threads[name].first
            home_frames[index], visits[index] = (
                layout.home_stacks[name].pieces[0],
                visits[graph.keepers[name].first],
            )
        stacks = dict.fromkeys(stack for own in visits for stack in own.values())
        numbers = {frame: number for number, frame in enumerate(stacks | dict.fromkeys(home_frames))}
        frames, tables = Array(len(numbers), of="whole_frame"), dict[tuple[tuple[str, range], ...], Array]()

        def table(own: dict[str, range]) -> Array:
            entries: dict[int, Value] = {
                graph.numbers[n]: Element(frames, numbers[s], "frame") for n, s in own.items()
            }
            return tables.setdefault(tuple(own.items()), Array(graph.domain_count, entries))

        plans: list[Value] = [
            {
                "frames": table(visits[i]) if i < len(visits) else 0,
                "home_frame": numbers[frame],
                "home_domain": graph.numbers[home],
            }
            for i, (home, frame) in enumerate(zip(homes, home_frames, strict=True))
        ]
        places = [*zip(homes, home_frames, strict=True), *(place for own in visits for place in own.items())]
        return {
            "thread_plans": Array.holding(plans),
            "thread_count": len(plans),
            "visit_stacks": Array.holding([span_of(stack) for stack in stacks]),
            "frames": frames,
            "fpu_states": Array(len({frame for name, frame in places if name in self.with_fpu})),
        }

    def plan(self) -> CFile:
        graph, file, layout, linked = self.graph, self.file, self.layout, self.placement.linked
        file.declare(f"struct thread {{}}[{graph.thread_count + 2}]", "threads")
        for name, address in self.domains.items():
            file.declare("struct domain {}", address[1:], self._domain(name))
        file.define("kernel_capabilities", list(self.capabilities))

        domains: dict[int, Value] = {graph.numbers[name]: address for name, address in self.domains.items()}
        memory: dict[str, Value] = {
            "pool": span_of(layout.pool),
            "domains": Array(graph.domain_count, domains),
            "maps": Array.holding([self._map(name) for name in graph.numbers]),
            **self._threads(),
            "edge_interrupts": Array.holding(graph.edge_interrupts),
            "edge_interrupt_count": len(graph.edge_interrupts),
            "threads": "threads",
            "root_stack": layout.home_stacks[ROOT].stack(),
            "scheduler_stack": layout.home_stacks[SCHEDULER].stack(),
            "interrupt_entry": linked[SCHEDULER].symbols[SCHEDULER_ENTRY],
            "fault_entry": linked[SUPERVISOR].symbols[ENTRY_PREFIX + FAULT],
            "fault_handler": graph.numbers[SUPERVISOR],
        }
        add_sealed_plan(file, layout, {"pages": [layout.pool.start, layout.shared_pool.start]}, lambda _: {})
        add_handlers_plan(file, layout)
        return add_kernel_plan(file, graph, memory)


def kernel_tailoring(graph: Graph) -> list[str]:
    """The capabilities are at most one for each function, two for each thread and four for each domain."""
    imports = sum(len(application.called_imports) for application in graph.applications.values())
    most = len(graph.prebuilt.functions) + imports + 2 * graph.thread_count + 4 * graph.domain_count
    return leaving_out(
        MANY_CAPABILITIES=most + len(_KERNELS_OWN) >= 1 << 8,
        EDGES=graph.edge_interrupts,
        LINES="appointments" in graph.system.extensions
        or len(graph.interrupts(graph.system.board.console)) > 1,
        POOL=any(
            graph.system.components[name].memory for name in (*graph.clients_of(MEMORY), *graph.system.sealed)
        ),
        PREEMPTION_LOCKS=graph.anyone_can("lock_preemption"),
        SUSPENSION=graph.anyone_can("suspend_threads") or "hangs" in graph.system.extensions,
    )


def formed_kernel(placement: FlatPlacement) -> CFile:
    return _Former(placement).plan()
