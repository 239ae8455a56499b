"""The time that eBPF handlers can take, from every task."""

from collections.abc import Iterator

from patina_rtos.model import System
from patina_rtos.report.busy_window import Load

#: The most instructions of the kernel's: around a run, to mask a line that comes too soon, to unmask it,
#: and more of that for each handler in the system. tests/evidence/test_handlers.py checks their sum.
_AROUND_A_RUN, _TO_REST, _TO_WAKE, _TO_LOOK = 80, 130, 160, 15


def handler_loads(system: System, instruction: int) -> Iterator[Load]:
    """The worst is a stuck line. The time is charged to the budget of whichever thread it interrupts."""
    for device, handler in system.handlers.items():
        resting = _TO_REST * len(system.devices[device].irqs) + _TO_WAKE + _TO_LOOK * len(system.handlers)
        cost = (handler.cost + _AROUND_A_RUN + resting) * instruction
        yield Load(f"the handler of {device}", cost, handler.min_interval, jitter=handler.min_interval)
