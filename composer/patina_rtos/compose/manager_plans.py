"""The tables of the scheduler and the managers, sized from the script: components/*/plan.h."""

from collections.abc import Callable, Mapping

from patina_rtos.compose.abi import ABI, power_of_two, profile
from patina_rtos.compose.cdata import CFile, Value
from patina_rtos.compose.graph import Graph, Threads
from patina_rtos.compose.kernel_plan import clock_rate
from patina_rtos.compose.layout import Layout
from patina_rtos.compose.parts import PARTS
from patina_rtos.compose.runtime_plan import add_runtime_plan, lock_count
from patina_rtos.limits import MAX_PRIORITY

_CONSOLE_DEVICE = "KIND_DEVICE << HANDLE_KIND_SHIFT"

#: What procmgr's capabilities for one domain are for, in the order of their slots.
STOP, INIT, CLIENT_ENDED = range(3)


def procmgr_slot(graph: Graph, name: str, purpose: int) -> int:
    return graph.prebuilt.first_free_slot + 3 * graph.numbers[name] + purpose


def sched_slot(thread: int) -> int:
    """The first of the thread's two. sched calls no other part, so it needs no slots for that."""
    return ABI["SLOT_FIRST_FREE"] + 2 * thread


def capmgr_slot(graph: Graph, name: str) -> int:
    return graph.prebuilt.first_free_slot + graph.numbers[name]


def told_of_clients(graph: Graph, name: str) -> bool:
    if name in PARTS:
        return PARTS[name].keeps_state_for_clients
    return "patina_client_ended" in graph.applications[name].probe.symbols


class _Pools:
    """Each client's part of one table."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self.ranges, self.total = {}, 0
        for name, count in counts.items():
            self.ranges[name] = range(self.total, self.total + count)
            self.total += count

    def __getitem__(self, name: str) -> Value:
        own = self.ranges.get(name, range(0))
        return {"first": own.start, "count": len(own)}


def _limits(graph: Graph, limit: str, *functions: str) -> dict[str, int]:
    """An application that cannot make such an object gets no room for one."""
    return {
        n: getattr(a.component.limits, limit)
        for n, a in graph.applications.items()
        if graph.calls(n, *functions)
    }


def _signals(graph: Graph) -> _Pools:
    return _Pools(_limits(graph, "signals", "evtmgr_signal_create"))


def _handlers(graph: Graph) -> _Pools:
    return _Pools(_limits(graph, "events", "evtmgr_handler_create"))


def _channel_limits(graph: Graph) -> dict[str, int]:
    """Only channels that are made at run time count."""
    any_made = any(graph.calls(name, "chanmgr_create") for name in graph.applications)
    return _limits(graph, "channels", "chanmgr_create", "chanmgr_open") if any_made else {}


def _channel_count(graph: Graph) -> int:
    return sum(_channel_limits(graph).values()) + len(graph.system.channels)


def _table(
    file: CFile,
    graph: Graph,
    c_type: str,
    count: int,
    kind: str,
    value: Value | None = None,
    member: str = "",
) -> str:
    """A struct handle_table. With `member`, each entry's handle is in that member of it."""
    size = max(count, 1) if graph.system.board.compact else power_of_two(count)
    entries = file.array(c_type, size, value)
    return f"{{&{entries}[0]{member}, sizeof({c_type}), {power_of_two(count) - 1}, KIND_{kind}, {size}}}"


def _clients(file: CFile, graph: Graph, c_type: str, values: Mapping[str, Value], other: Value) -> str:
    """A pointer for each domain. Those without a value share `other`."""
    places = {graph.numbers[name]: index for index, name in enumerate(values, 1)}
    entries = file.array(c_type, len(values) + 1, [other, *values.values()])
    pointers = [f"&{entries}[{places.get(number, 0)}]" for number in range(graph.domain_count)]
    return file.array(f"{c_type} *const", graph.domain_count, pointers)


def _by_domain(file: CFile, graph: Graph, c_type: str, values: Mapping[str, Value]) -> str:
    return file.array(
        c_type, graph.domain_count, {graph.numbers[name]: value for name, value in values.items()}
    )


def _matrix(file: CFile, graph: Graph, pairs: set[tuple[str, str]]) -> str:
    cells = sorted(graph.numbers[a] * graph.domain_count + graph.numbers[b] for a, b in pairs)
    return file.array("const uint8_t", graph.domain_count**2, dict.fromkeys(cells, 1))


def _home_stack(layout: Layout, threads: Threads) -> int:
    fellows = [other for other in layout.graph.threads if other.home == threads.home]
    return layout.home_stacks[threads.home].stack(fellows.index(threads))


def _budget(size: int, period: int, hz: int) -> Value:
    """In ticks, rounded so that the share is never more than the script's, nor the size 0."""
    return dict[str, Value](
        size=max(size * hz // 10**9, 1), period=-(-period * hz // 10**9), refill={"is_refill": 1}
    )


def _sched(file: CFile, layout: Layout) -> dict[str, Value]:
    graph, system = layout.graph, layout.graph.system
    locks = _Pools({name: lock_count(graph, name) for name in graph.numbers})
    sizes = {
        "SIGNAL": _signals(graph).total,
        "ENDPOINT": 2 * max(_channel_count(graph), 1),
        "PROCESS": graph.domain_count if any(c.starts for c in system.components.values()) else 0,
        "DEVICE": len(graph.devices),
        "HANDLER": _handlers(graph).total,
    }
    lock_table = _table(file, graph, "struct blockpoint", locks.total, "LOCK")
    tables = {
        f"KIND_{kind}": _table(file, graph, "struct firing_point", size, kind, member=".blockpoint")
        for kind, size in sizes.items()
    }
    tables |= {"KIND_LOCK": lock_table, "0": lock_table, "BLOCKPOINT_KINDS - 1": lock_table}

    components: dict[str, Value] = {}
    for name in graph.numbers:
        own_locks = locks.ranges.get(name, range(0))
        fields: dict[str, Value] = {"first_lock": own_locks.start, "lock_count": len(own_locks)}
        fields["max_priority"] = MAX_PRIORITY
        if name in ("procmgr", *graph.keepers):
            fields["keeper_bell"] = file.array("struct blockpoint", 1)
        if application := graph.applications.get(name):
            component, own = application.component, graph.own_threads[name]
            fields |= {"priority": component.priority, "max_priority": component.max_priority}
            fields |= {"first_thread": own.first, "thread_count": own.count}
            fields["main_stack"] = layout.home_stacks[name].stack() if application.has_main else 0
            if component.budget and component.period:
                budget = _budget(component.budget, component.period, system.board.timer_hz)
                fields["budget"] = file.array("struct budget", 1, [budget])
            if lockable := graph.lockable_domains(name):
                fields["lockable_domains"] = file.array("const uint8_t", len(lockable) + 1, lockable)
        components[name] = fields

    plans: list[Value] = [
        [
            graph.numbers[t.home],
            graph.numbers[t.acts_for],
            t.priority,
            _home_stack(layout, t) if t.priority else 0,
        ]
        for t in graph.threads
        for _ in t.indexes
    ]
    reaches = {(t.acts_for, name) for t in graph.threads for name in (t.home, *t.visits)}
    interrupts = [graph.interrupt(device) for device, _ in graph.devices]
    return {
        "blockpoints": "{" + ", ".join(f"[{kind}] = {table}" for kind, table in tables.items()) + "}",
        "threads": _table(file, graph, "struct thread", graph.thread_count, "THREAD"),
        "components": file.array("struct component", graph.domain_count),
        "component_plans": _by_domain(file, graph, "const struct component_plan", components),
        "domain_count": graph.domain_count,
        "reaches": _matrix(file, graph, reaches),
        "thread_plans": file.array("const struct thread_plan", len(plans), plans),
        "thread_count": graph.thread_count,
        "boot_thread": graph.boot.first,
        "clock": clock_rate(system.board.timer_hz),
        "device_interrupts": file.array("const uint16_t", power_of_two(len(interrupts)), interrupts),
        "interrupt_devices": {irq: index for index, irq in enumerate(interrupts) if irq},
        "console_device": _CONSOLE_DEVICE,
    }


def _capmgr(file: CFile, layout: Layout) -> dict[str, Value]:
    graph, system = layout.graph, layout.graph.system
    region_limits = _limits(graph, "regions", "capmgr_region_create", "capmgr_region_map")
    region_count = sum(region_limits.values()) + len(system.regions)
    regions = power_of_two(region_count)
    objects = regions + _channel_count(graph)
    clients: dict[str, Value] = {
        name: {
            "pages_left": layout.quota(name) if name in graph.applications else 0,
            "regions_left": region_limits.get(name, 0),
            "slot": capmgr_slot(graph, name),
            "window": file.array("const struct window", 1, [window.plan]),
            "fresh": file.array("struct extent", window.extents),
            "fresh_count": window.extents,
        }
        for name, window in layout.windows.items()
    }
    names: list[Value] = []
    for region in system.regions.values():
        rights = dict.fromkeys(region.readers, "PATINA_READ") | dict.fromkeys(
            region.writers, "PATINA_READ | PATINA_WRITE"
        )
        names.append(
            {
                "pages": layout.board.pages(region.size or 0),
                "rights": _by_domain(file, graph, "const uint8_t", rights),
            }
        )
    devices: dict[int, Value] = {}
    for index, (name, driver) in enumerate(graph.devices[1:], 1):
        device = system.devices[name]
        fields = {"driver": graph.numbers[driver], "physical": device.address, "bytes": device.size}
        if dma := layout.dma.get(name):
            fields |= {
                "dma_address": dma.address,
                "dma_physical": layout.bus_address(name),
                "dma_bytes": dma.bytes,
            }
        devices[index] = fields
    return {
        "clients": _clients(file, graph, "struct client", clients, {"slot": 0}),
        "neighbours": [_matrix(file, graph, graph.neighbours), graph.domain_count],
        "pool": layout.pool_plan(file),
        "regions": [
            file.array("struct shared", objects),
            "sizeof(struct shared)",
            regions - 1,
            "KIND_REGION",
            regions,
        ],
        "region_count": region_count,
        "ring_count": _channel_count(graph),
        "holdings": file.array("struct holding", objects * graph.domain_count),
        "names": file.array("struct region_name", len(names), names),
        "name_count": len(names),
        "devices": _table(file, graph, "struct device", len(graph.devices), "DEVICE", devices),
        "device_count": len(graph.devices),
    }


def _console(file: CFile, layout: Layout) -> dict[str, Value]:
    graph = layout.graph

    def printer(name: str, priority: int) -> dict[str, Value]:
        buffer = file.array("char", profile(layout.board)["PRINTER_BYTES"])
        return {"prefix": f'"[{name}] "', "priority": priority, "bytes": buffer}

    printers = {name: printer(name, graph.keepers[name].priority) for name in graph.applications}
    return {
        "printers": _clients(file, graph, "struct printer", printers, printer("patina", MAX_PRIORITY)),
        "domain_count": graph.domain_count,
        "uart": layout.console_address,
        "device": _CONSOLE_DEVICE,
    }


def _timermgr(file: CFile, layout: Layout) -> dict[str, Value]:
    graph = layout.graph
    timers, handlers = _Pools(_limits(graph, "timers", "timermgr_create")), _handlers(graph)
    own: dict[str, Value] = {
        name: {"is_client": True, "timers": timers[name]} for name in graph.clients_of("timermgr")
    }
    clients = _clients(file, graph, "struct timer_client", own, {"is_client": False})
    schedules: dict[int, Value] = {
        index: {
            "client": f"{clients}[{graph.numbers[name]}]",
            "domain": graph.numbers[name],
            "timers": {"nodes": file.array("struct heap_node *", len(indexes) + 1)},
        }
        for name, indexes in timers.ranges.items()
        for index in handlers.ranges.get(name, ())
    }
    return {
        "timers": _table(file, graph, "struct timer", timers.total, "TIMER"),
        "schedules": file.array("struct schedule", power_of_two(handlers.total), schedules),
        "schedule_mask": power_of_two(handlers.total) - 1,
        "clients": clients,
        "domain_count": graph.domain_count,
    }


def _evtmgr(file: CFile, layout: Layout) -> dict[str, Value]:
    graph = layout.graph
    handlers, signals = _handlers(graph), _signals(graph)
    clients: dict[str, Value] = {
        name: {"is_client": True, "handlers": handlers[name], "signals": signals[name]}
        for name in graph.clients_of("evtmgr")
    }
    return {
        "handlers": _table(file, graph, "struct handler", handlers.total, "HANDLER"),
        "signals": _table(file, graph, "struct handle", signals.total, "SIGNAL"),
        "clients": _clients(file, graph, "struct event_client", clients, {"is_client": False}),
        "domain_count": graph.domain_count,
    }


def _chanmgr(file: CFile, layout: Layout) -> dict[str, Value]:
    graph = layout.graph
    count = _channel_count(graph)
    names: list[Value] = [
        {
            "ends": [graph.numbers[channel.sender], graph.numbers[channel.receiver]],
            "message_size": channel.message_size or 0,
            "depth": channel.depth or 0,
            "by_copy": channel.transport == "copy",
        }
        for channel in graph.system.channels.values()
    ]
    return {
        "channels": _table(file, graph, "struct channel", count, "CHANNEL"),
        "ends": _table(file, graph, "struct end", 2 * max(count, 1), "ENDPOINT"),
        "channel_count": count,
        "rights": file.array("uint8_t", power_of_two(count) * graph.domain_count),
        "channels_left": _by_domain(file, graph, "uint32_t", _channel_limits(graph)),
        "names": file.array("struct channel_name", len(names), names),
        "name_count": len(names),
        "neighbours": [_matrix(file, graph, graph.neighbours), graph.domain_count],
    }


def _process(file: CFile, graph: Graph, name: str) -> dict[str, Value]:
    def told(names: list[str]) -> Value:
        return file.listing(
            "uint16_t", [procmgr_slot(graph, n, CLIENT_ENDED) for n in names if told_of_clients(graph, n)]
        )

    fields: dict[str, Value] = {
        "domain_slot": procmgr_slot(graph, name, STOP),
        "report": file.array("struct report", 1),
        "threads": file.listing("uint16_t", graph.threads_in(name)),
    }
    if name in PARTS:
        return fields | {"is_manager": True}
    application = graph.applications[name]
    component = application.component
    return fields | {
        "keeper": graph.keepers[name].first,
        "init_slot": procmgr_slot(graph, name, INIT),
        "has_main": application.has_main,
        "starts_at_boot": component.starts_at_boot,
        "on_fault": f"ON_FAULT_{component.on_fault.upper()}",
        "max_restarts": "UINT32_MAX" if component.max_restarts is None else component.max_restarts,
        "restart_delay": component.restart_delay,
        "children": file.listing("uint16_t", [graph.numbers[child] for child in component.starts]),
        "servers": told(list(component.servers)),
        # Each manager drops its part before the one that it builds on.
        "managers": told([part for part in reversed(PARTS) if part in graph.managers_of(name)]),
    }


def _procmgr(file: CFile, layout: Layout) -> dict[str, Value]:
    graph, system = layout.graph, layout.graph.system
    plans: dict[str, Value] = {
        name: {"name": f'"{name}"', **(_process(file, graph, name) if name in graph.processes else {})}
        for name in graph.numbers
    }
    inits = [procmgr_slot(graph, name, INIT) for name in graph.parts if name in graph.boot.visits]
    fatal_calls: list[Value] = [
        [f'"{entry.function.name}"', application.number, entry.slot]
        for application in graph.applications.values()
        for entry in application.called_imports
        if not entry.function.returns_errors
    ]
    return {
        "plans": _by_domain(file, graph, "const struct process_plan", plans),
        "fatal_calls": file.listing("struct fatal_call", fatal_calls),
        "processes": _table(file, graph, "struct process", graph.domain_count, "PROCESS"),
        "domain_count": graph.domain_count,
        "thread_mask": graph.thread_mask,
        "system_thread": graph.boot.first,
        "console_thread": graph.console.first,
        "manager_inits": file.listing("uint16_t", inits),
        "script_order": file.listing("uint16_t", [graph.numbers[name] for name in system.components]),
        "exit_with": graph.numbers[system.exit_with] if system.exit_with else 0,
    }


_PLANNERS: dict[str, Callable[[CFile, Layout], dict[str, Value]]] = {
    "sched": _sched,
    "capmgr": _capmgr,
    "console": _console,
    "timermgr": _timermgr,
    "evtmgr": _evtmgr,
    "chanmgr": _chanmgr,
    "procmgr": _procmgr,
}


def component_plan(layout: Layout, name: str) -> CFile:
    """For any component but the constructor."""
    file = CFile("handle/handle.h")
    if name in _PLANNERS:
        if name == "sched" and layout.graph.system.scheduler != "fixed-priority":
            file.macro("SCHED_RANKED")
        file.include(f"{name}/plan.h")
        file.define(f"const struct {name}_plan {name}_plan", _PLANNERS[name](file, layout))
    if name != "sched":
        add_runtime_plan(file, layout, name)
    return file
