"""What the system adds to a task's own time, from the worst cases that `patina bench` measured."""

import json
from dataclasses import dataclass

from patina_rtos.build.graph import Graph
from patina_rtos.paths import SOURCE_ROOT

RESULTS = SOURCE_ROOT / "bench" / "results.json"

#: The most instructions that the kernel or the scheduler runs with interrupts off.
_STEP = 500
#: How many priorities' time-outs the scheduler examines in one step: components/sched/timeouts.h.
_LEVELS_IN_A_STEP = 4


@dataclass(frozen=True)
class Overheads:
    """In nanoseconds."""

    instruction: int
    release: int  # from a task's due time until it runs; any task's release delays every other
    suspend: int  # from a job's end until the next thread runs
    lock: int  # to wait for a mutex and hand it back
    meter: int  # more for each job, and each refill, in a system with budgets
    latency: int  # once in a response: the timer's tick, a step under way, and each device's interrupt


def overheads_of(graph: Graph) -> Overheads:
    system, rows = graph.system, json.loads(RESULTS.read_bytes())["rows"]
    tick = -(-(10**9) // system.board.timer_hz)
    # QEMU counts one nanosecond. A Zynq's timer ticks every other cycle, which is taken for one instruction.
    instruction = 1 if system.board.semihosting else tick

    def worst(row: str) -> int:
        return int(rows[row]["max"]) * instruction

    step = _STEP * instruction
    # The benchmarks have one time-out. With more, the scheduler looks at the first of each priority.
    search = step * -(-len(system.tasks) // _LEVELS_IN_A_STEP)
    drivers = sum(system.devices[device].irq is not None for device, _ in graph.devices)
    ranking = step * (system.scheduler != "fixed-priority")
    return Overheads(
        instruction=instruction,
        release=worst("timer") + search + ranking,
        suspend=worst("switch_process") + step + search + ranking,
        lock=worst("mutex_contended") + 2 * ranking,
        meter=2 * step * any(component.budget for component in system.components.values()),
        latency=tick + step + drivers * worst("interrupt"),
    )
