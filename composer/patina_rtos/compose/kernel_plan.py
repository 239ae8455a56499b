"""What the kernel is told: kernel/plan.h."""

from patina_rtos.compose.cdata import Array, CFile, String, Value
from patina_rtos.compose.graph import Graph
from patina_rtos.managers import MANAGERS

_NANOSECONDS = 10**9


def clock_rate(hz: int) -> dict[str, int]:
    """The fractions are rounded up; <kernel/clock.h> says why."""
    return {
        "nanosecond_fraction": -(-((_NANOSECONDS % hz) << 64) // hz),
        "nanoseconds": _NANOSECONDS // hz,
        "tick_fraction": min(-(-(hz << 64) // _NANOSECONDS), (1 << 64) - 1),
    }


def _changes(graph: Graph) -> list[Value]:
    """Only for the devices that have a driver."""
    system, facts = graph.system, graph.system.board.chip.facts
    changes = [change for name, _ in graph.devices for change in system.devices[name].changes]
    unlock, lock = ([step.change for step in steps if changes] for steps in (facts.unlock, facts.lock))
    return [*unlock, *changes, *lock, [0, 0, 0]]


def line_count(graph: Graph) -> int:
    chip = graph.system.board.chip
    return chip.cpu.first_irq + chip.facts.interrupts.last + 1


def interrupting_devices(graph: Graph) -> list[str]:
    """In the order by which a `struct line` names its device."""
    return [name for name, _ in graph.devices if graph.interrupts(name)]


def _interrupts(graph: Graph) -> dict[str, Value]:
    devices = [graph.interrupts(name) for name in interrupting_devices(graph)]
    lines: dict[int, Value] = {
        line: [index, following]
        for index, own in enumerate(devices)
        for line, following in zip(own, [*own[1:], 0], strict=True)
    }
    has_appointments = "appointments" in graph.system.extensions
    return {
        "appointments": Array(len(devices)) if has_appointments else 0,
        "lines": Array(line_count(graph), lines) if graph.prebuilt.has("kernel", "LINES") else 0,
    }


def add_kernel_plan(file: CFile, graph: Graph, memory: Value) -> CFile:
    board = graph.system.board
    console = board.devices[board.console]
    vital = {graph.numbers[name]: String(name) for name in graph.parts if MANAGERS[name].manifest.vital}
    plan: dict[str, Value] = {
        "clock": clock_rate(board.timer_hz),
        "console": console.address,
        "console_clock_hz": console.clock_hz or 0,
        "power_off": "power_off_by_semihosting" if board.semihosting else "power_off_by_idling",
        "opens_cycle_counter": int(board.cycle_counter),
        "reboots_after_panic": graph.system.on_halt == "reboot",
        "domain_count": graph.domain_count,
        **_interrupts(graph),
        "changes": Array.holding(_changes(graph)),
        "vital_names": Array(max(vital) + 1, vital),
        "memory": memory,
    }
    file.define("kernel_plan", plan)
    return file
