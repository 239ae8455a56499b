"""What the kernel is told: kernel/plan.h."""

from patina_rtos.compose.cdata import CFile, Value
from patina_rtos.compose.graph import Graph

_NANOSECONDS = 10**9


def clock_rate(hz: int) -> dict[str, int]:
    """The fractions are rounded up; <kernel/clock.h> says why."""
    return {
        "nanosecond_fraction": -(-((_NANOSECONDS % hz) << 64) // hz),
        "nanoseconds": _NANOSECONDS // hz,
        "tick_fraction": -(-(hz << 64) // _NANOSECONDS),
    }


def add_kernel_plan(file: CFile, graph: Graph, memory: Value) -> CFile:
    board = graph.system.board
    plan: dict[str, Value] = {
        "clock": clock_rate(board.timer_hz),
        "console": board.devices[board.console].address,
        "console_clock_hz": board.uart_clock_hz,
        "power_off": "power_off_by_semihosting" if board.semihosting else "power_off_by_idling",
        "opens_cycle_counter": int(board.cycle_counter),
        "domain_count": graph.domain_count,
        "memory": memory,
    }
    file.define("const struct kernel_plan kernel_plan", plan)
    return file
