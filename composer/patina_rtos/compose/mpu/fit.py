"""Refuses a layout that exceeds the board's RAM or its flash."""

from collections.abc import Iterator

from patina_rtos.compose.fit import DoesNotFit, Measured, blame_largest, ram_excess
from patina_rtos.compose.mpu.layout import FlatLayout
from patina_rtos.diagnostics import Diagnostic, quote
from patina_rtos.units import format_size


def _check_ram(layout: FlatLayout, measured: Measured) -> Iterator[Diagnostic]:
    for message in ram_excess(measured, "memory quotas, data, stacks and tables"):
        name = max(layout.graph.applications, key=lambda name: len(layout.data[name]))
        areas = (*layout.home_stacks.values(), *layout.visitor_stacks.values())
        stacks, data = {stack for area in areas for stack in area.pieces}, len(layout.data[name])
        if data <= max(len(layout.pool), sum(map(len, stacks))):
            yield blame_largest(layout.graph, message)
        else:
            hint = f"the variables of {quote(name)} take {format_size(data)} with their padding"
            yield Diagnostic(layout.graph.system.where("component", name, "sources"), message, hint)


def _check_flash(layout: FlatLayout, measured: Measured) -> Iterator[Diagnostic]:
    board, used = layout.board, layout.flash_used
    if used > (flash := board.flash_end - board.flash_base):
        sizes = {n: len(layout.code[n]) + len(layout.images[n]) for n in layout.graph.applications}
        name = max(sizes, key=sizes.__getitem__)
        room = f"{format_size(flash)} of flash of board {board.name} by {measured.amount(used - flash)}"
        message = f"code and initial data take {measured.amount(used)}, and so exceed the {room}"
        hint = f"the largest is {quote(name)}, with {format_size(sizes[name])}"
        yield Diagnostic(layout.graph.system.where("component", name, "sources"), message, hint)


def check_fit(layout: FlatLayout, measured: Measured) -> None:
    if excesses := [*_check_ram(layout, measured), *_check_flash(layout, measured)]:
        raise DoesNotFit(measured, *excesses)
