"""What the kernel is told of the sealed components: kernel/sealed/seal.h."""

from collections.abc import Callable

from patina_rtos.compose.cdata import Array, CFile, Value
from patina_rtos.compose.entry_table import table_entries
from patina_rtos.compose.layout import Layout, span_of

Members = dict[str, Value]


def _seal(layout: Layout, name: str) -> Members:
    graph, homes = layout.graph, layout.graph.own_threads[name].count
    frames = homes + len(layout.visitor_stacks[name].pieces)
    return {
        "domain": graph.numbers[name],
        "code": span_of(layout.whole_code(name)),
        "pages": span_of(layout.own_pages[name]),
        "entry_count": len(table_entries([function.name for function in graph.applications[name].provides])),
        "main_stack": layout.home_stacks[name].stack() if graph.applications[name].has_main else 0,
        "frames": Array(frames),
        "home_count": homes,
        "frame_count": frames,
    }


def add_sealed_plan(
    file: CFile, layout: Layout, for_all: Members, for_each: Callable[[str], Members]
) -> None:
    """The last two give what only this kind of protection has."""
    if sealed := layout.graph.system.sealed:
        plans: list[Value] = [_seal(layout, name) | for_each(name) for name in sealed]
        file.include("sealed/seal.h")
        members: Members = {"plans": Array.holding(plans), "seals": Array(len(plans)), "count": len(plans)}
        file.define("kernel_sealed_plan", members | for_all)
