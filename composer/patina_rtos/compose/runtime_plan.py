"""What a component's library is told: interfaces/component/plan.h."""

from patina_rtos.abi import ABI, power_of_two
from patina_rtos.compose.applications import Application
from patina_rtos.compose.cdata import Array, CFile, String, Value, listing
from patina_rtos.compose.graph import Graph
from patina_rtos.compose.layout import Layout, span_of
from patina_rtos.compose.library import stream_locks
from patina_rtos.compose.planning import planner_of
from patina_rtos.managers import MANAGERS, ROOT, SCHEDULER


def application_locks(graph: Graph, name: str) -> int:
    application = graph.applications[name]
    return application.component.limits.locks + ABI["RUNTIME_LOCKS"] + stream_locks(application.may_link)


def lock_count(layout: Layout, name: str) -> int:
    if name not in MANAGERS:
        return application_locks(layout.graph, name)
    planner = planner_of(name, layout)
    return sum(each.lock_count() for each in (planner, *planner.extension_planners().values()))


def _names(graph: Graph, name: str) -> list[Value]:
    system = graph.system
    drivers = {device: index for index, (device, _) in enumerate(graph.devices)}
    entries: list[Value] = [
        [String(other), "KIND_COMPONENT", (name, other) in graph.neighbours, graph.numbers[other]]
        for other in system.components
    ]
    entries += [[String(other), "KIND_CHANNEL", 0, index] for index, other in enumerate(system.channels)]
    entries += [[String(other), "KIND_REGION", 0, index] for index, other in enumerate(system.regions)]
    # A device that nobody drives gets the console's index, which nobody may open.
    entries += [[String(other), "KIND_DEVICE", 0, drivers.get(other, 0)] for other in system.devices]
    return [*entries, ["NULL", 0, 0, 0]]


def code_macros(application: Application) -> str:
    """All of an application's plan that depends on its code, and so can change with an update."""
    tls, level = application.probe.tls, application.component.log_level.upper()
    macros = {"TLS": f"{tls.offset}, {tls.data_bytes}, {tls.bytes}", "LOG_LEVEL": f"PATINA_LOG_{level}"}
    return "".join(f"#define CODE_{name} {value}\n" for name, value in macros.items())


def _add_sealed_plan(file: CFile, layout: Layout, name: str) -> None:
    pages = layout.own_pages[name]
    count = layout.board.pages(len(pages))
    members: dict[str, Value] = {
        "pages": span_of(pages),
        "quota": layout.own_quota(name),
        "guard_pages": layout.guard_pages(name),
        "uses": Array(count),
        "lengths": Array(count),
        "lock_count": application_locks(layout.graph, name),
        "shared": listing([span_of(span) for span in layout.shared_spans(name)]),
    }
    file.include("component/sealed_plan.h")
    file.define("patina_runtime_sealed_plan", members)


def _application(file: CFile, layout: Layout, name: str) -> dict[str, Value]:
    graph = layout.graph
    application, threads, visitors = (
        graph.applications[name],
        graph.own_threads[name],
        layout.visitor_stacks[name],
    )
    component = application.component
    named_ends = sum(name == end for c in graph.system.channels.values() for end in (c.sender, c.receiver))
    endpoints = 2 * component.limits.channels + named_ends
    handlers = power_of_two(component.limits.events)

    file.include("patina/endpoint.h")
    file.include("patina/handler.h")
    file.include("patina/thread_record.h")
    file.define_array("patina_runtime_threads", max(threads.count, 1))
    file.define_array("patina_runtime_endpoints", max(endpoints, 1))
    file.define_array("patina_runtime_handlers", handlers)
    file.define("patina_runtime_names", _names(graph, name))
    file.define("patina_runtime_log_level", "CODE_LOG_LEVEL")
    if component.sealed:
        _add_sealed_plan(file, layout, name)
    return {
        "domain": graph.numbers[name],
        "domain_count": graph.domain_count,
        "uses_fpu": graph.uses_fpu(name),
        "first_thread": threads.first,
        "thread_count": threads.count,
        "priority": component.priority,
        "endpoint_count": endpoints,
        "handler_mask": handlers - 1,
        "timer_precision": -(-(10**9) // graph.system.board.timer_hz),
        "stack_bytes": component.stack,
        "main_stack": layout.home_stacks[name].stack() if application.has_main else 0,
        "main_stack_bottom": layout.home_stacks[name].address if application.has_main else 0,
        "visitor_stacks": listing([visitors.stack(i) for i in range(len(visitors.pieces))]),
        "tls": ["CODE_TLS", application.tls_reserve],
    }


def _add_runtime_plan(file: CFile, layout: Layout, name: str) -> None:
    graph = layout.graph
    file.include("blockpoint/blockpoint.h")
    file.include("component/plan.h")
    if name in graph.applications:
        file.define("patina_runtime_plan", _application(file, layout, name))
    file.define("patina_runtime_thread_mask", graph.thread_mask)
    file.define_array("patina_runtime_blockpoints", lock_count(layout, name))

    slot_of = {thread: index for index, thread in enumerate(graph.callers_in(name))}
    file.define_array("patina_runtime_slot_of_thread", graph.thread_mask + 1, slot_of)
    for direction, own in (("to", 0), ("from", 1)):
        areas = {
            graph.numbers[pair[1 - own]]: [
                area.address,
                len(graph.callers_in(pair[0])),
                layout.slot_strides[pair] // 4,
            ]
            for pair, area in layout.slots.items()
            if pair[own] == name
        }
        count = graph.domain_count if own else 1 + max(areas, default=0)  # A stub names its server itself.
        file.define_array(f"patina_runtime_slots_{direction}", count, areas)


def slot_plan(layout: Layout, name: str) -> str:
    """It needs the code_macros() before it."""
    file = CFile("handle/handle.h")
    _add_runtime_plan(file, layout, name)
    return str(file)


def component_plan(layout: Layout, name: str) -> CFile:
    """With a manager's own. The scheduler and the root domain have no library."""
    application = layout.graph.applications.get(name)
    planner = planner_of(name, layout) if not application or application.component.is_specialist else None
    file = planner.file(planner.plan()) if planner else CFile("handle/handle.h")
    if application:
        file.add_text(code_macros(application))
    if name not in (SCHEDULER, ROOT):
        _add_runtime_plan(file, layout, name)
    return file
