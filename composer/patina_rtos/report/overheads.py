"""What the system adds to a task's own time, from the worst cases that `patina bench` measured."""

from dataclasses import dataclass

from patina_rtos.bench.results import committed_path, read_results
from patina_rtos.board import emulated_boards
from patina_rtos.build.graph import Graph
from patina_rtos.build.mpu.maps import FREE_REGIONS

#: The most instructions that the kernel or the scheduler runs with interrupts off.
_STEP = 500
#: How many priorities' time-outs the scheduler examines in one step: components/sched/timeouts.h.
_LEVELS_IN_A_STEP = 4
#: A compact queue is a list of priorities. A step is enough for four walks past so many.
_LEVELS_IN_A_WALK = 16


@dataclass(frozen=True)
class Overheads:
    """In nanoseconds."""

    measured_on: str  # the emulated board with the same chip and profile
    instruction: int
    release: int  # from a task's due time until it runs; any task's release delays every other
    suspend: int  # from a job's end until the next thread runs
    lock: int  # to wait for a mutex and hand it back
    refill: int  # for each job: the MPU's regions that it takes from the thread it preempts
    meter: int  # more for each job, and each refill, in a system with budgets
    latency: int  # once in a response: the timer's tick, a step under way, and each device's interrupt


def overheads_of(graph: Graph) -> Overheads:
    system, board = graph.system, graph.system.board
    measured = next(other for other in emulated_boards(board.soc) if other.compact == board.compact)
    rows = read_results(committed_path(measured.name)).rows
    tick = -(-(10**9) // board.timer_hz)
    cycles_a_second = board.timer_hz * board.chip.cycles_per_tick
    on_silicon = -(-(10**9) * board.chip.cycles_per_instruction // cycles_a_second)
    instruction = 1 if board.emulated else on_silicon  # QEMU counts 1 ns

    def worst(row: str) -> int:
        return rows[row].max * instruction

    step = _STEP * instruction
    # The benchmarks have one time-out. With more, the scheduler looks at the first of each priority.
    search = step * -(-len(system.tasks) // _LEVELS_IN_A_STEP)
    drivers = sum(system.devices[device].irq is not None for device, _ in graph.devices)
    ranking = step * (system.scheduler != "fixed-priority")
    walks = step * board.compact * -(-graph.thread_count // _LEVELS_IN_A_WALK)
    queueing = ranking + walks
    return Overheads(
        measured_on=measured.name,
        instruction=instruction,
        release=worst("timer") + search + queueing,
        suspend=worst("switch_process") + step + search + queueing,
        lock=worst("mutex_contended") + 2 * queueing,
        refill=FREE_REGIONS * step * (board.chip.protection == "mpu"),
        meter=2 * step * any(component.budget for component in system.components.values()),
        latency=tick + step + drivers * worst("interrupt"),
    )
