"""What the kernel is told: kernel/plan.h."""

from patina_rtos.build.abi import PAGE, SECTION, round_up
from patina_rtos.build.cdata import CFile, Value
from patina_rtos.build.constructor_plan import EXECUTE, READ, WRITE, Placement
from patina_rtos.build.linked import THREAD_ENTRY, Linked

_NANOSECONDS = 10**9


def clock_rate(hz: int) -> dict[str, int]:
    """The fractions are rounded up; kernel/clock.h says why."""
    return {
        "nanosecond_fraction": -(-((_NANOSECONDS % hz) << 64) // hz),
        "nanoseconds": _NANOSECONDS // hz,
        "tick_fraction": -(-(hz << 64) // _NANOSECONDS),
    }


def kernel_plan(placement: Placement, constructor: Linked) -> CFile:
    """Completes the image with the constructor, which has no writable memory but its stack."""
    layout, graph = placement.layout, placement.layout.graph
    board, stack = graph.system.board, layout.home_stacks["constructor"]
    code, constants, _ = constructor.segments
    areas = [
        (placement.append(code), READ | EXECUTE),
        (placement.append(constants), READ),
        (stack, READ | WRITE),
    ]

    image_end = placement.image_start + len(placement.image)
    untyped_start = round_up(image_end, SECTION)
    untyped_end = untyped_start + round_up(placement.untyped_bytes(), SECTION)
    if untyped_end > layout.ram_start:
        layout.refuse_size()

    plan: dict[str, Value] = {
        "clock": clock_rate(board.timer_hz),
        "console": board.devices[board.console].address,
        "console_clock_hz": board.uart_clock_hz,
        "power_off": "power_off_by_semihosting" if board.semihosting else "power_off_by_idling",
        "opens_cycle_counter": int(board.cycle_counter),
        "image": [placement.image_start, image_end],
        "untyped": [untyped_start, untyped_end],
        "ram": [layout.ram_start, board.ram_end],
        "domain_count": graph.domain_count,
        "constructor_mappings": [
            [area.address, area.physical, area.pages * PAGE, access] for area, access in areas
        ],
        "constructor_entry": constructor.symbols[THREAD_ENTRY],
        "constructor_stack": stack.stack(),
        "constructor_slot_count": placement.slot_counts["constructor"],
    }
    file = CFile("plan.h")
    file.define("const struct kernel_plan kernel_plan", plan)
    return file
