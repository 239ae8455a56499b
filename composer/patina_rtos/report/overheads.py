"""What the system adds to a task's own time. tests/report/test_costs.py measures costs.json."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

from patina_rtos.abi import ABI
from patina_rtos.bench.results import committed_path, read_results
from patina_rtos.board import Board, emulated_boards
from patina_rtos.compose.mpu.maps import FREE_REGIONS
from patina_rtos.report.conduct import Conduct

COSTS = Path(__file__).with_name("costs.json")
#: For paths that the measurements miss, and for other compilers.
_MARGIN = 1.2
#: The most instructions that the kernel or the scheduler runs with interrupts off.
_STEP = 500
#: More for each alarm beside eBPF handlers: a second entry while a line rests, and preemption points.
_BESIDE_HANDLERS = 220
#: Ten bits, in nanoseconds.
_CONSOLE_BYTE = 10 * 10**9 // ABI["CONSOLE_BAUD"]
#: The length of the line whose cost is measured.
_CONSOLE_LINE = 120


@dataclass(frozen=True)
class Costs:
    """In instructions, between threads that have budgets and use the FPU."""

    release: int  # from a sleeper's due time until it runs
    job: int  # all that a sleeper or a driver takes from the thread that it preempts
    timer_job: int  # the same for one that waits for a timer
    lock: int  # to wait for a mutex and hand it back
    bars: int  # more to preempt a thread, for each component whose preemption lock it may hold
    held_back: int  # to wait for a preemption lock
    interrupt: int  # that wakes a less urgent thread
    idle_alarm: int  # for a slice or a budget that no longer runs
    stale_timeout: int  # of a wait that has ended early
    slice: int  # the end of one
    throttle: int  # to hold a thread back for its budget, and let it go at the refill
    debt: int  # to wake a thread whose budget is spent, and hold it back
    line: int  # to print the longest; no manager holds a lock that all its clients need for longer
    miss: int  # of an MPU's region
    floating_point: int  # to get the FPU back after a preemption
    unpaid: int  # the part of a preemption that is not charged to the budget of whoever preempts
    unpaid_bars: int  # more of that, for each preemption lock that the preempted thread may hold
    shortest_by_alarm: int  # the least that a preemption takes
    shortest_by_device: int
    per_doubling: int  # more for a job, each time that the threads double


@dataclass(frozen=True)
class Overheads:
    """In nanoseconds, for one system. Those without a comment are as in Costs."""

    measured_on: str  # the emulated board with the same CPU and profile
    instruction: int
    release: int  # from a task's due time until it runs
    suspend: int  # from a job's end until the next thread runs
    lock: int
    held_back: int
    refill: int  # for each job: the MPU's regions that it takes from the thread it preempts
    meter: int  # more for each job with a budget or a slice, whose alarm can ring idly
    latency: int  # once in a response: the timer's tick, a step under way, an alarm, each device's interrupt
    timer: int  # more for each job that may wait for a timer
    step: int  # the longest with interrupts off
    bars: int  # more for each preemption, if threads may hold preemption locks
    interrupt: int
    idle_alarm: int
    stale_timeout: int
    slice: int
    throttle: int
    debt: int
    manager: int  # the longest for which a manager holds a lock that all its clients need
    floating_point: int
    unpaid: int
    shortest_by_alarm: int  # the least that a preemption is charged
    shortest_by_device: int
    console: int  # for its thread to fill the UART again
    console_period: int  # the least time between two of those; 0 if the UART never keeps text waiting


def measured_on(board: Board) -> str:
    alike = (other.name for other in emulated_boards(board.cpu) if other.compact == board.compact)
    return next(name for name in alike if committed_path(name).exists())


def _cycles_per_instruction(board: Board) -> int:
    """The most that the cycle model gives in any row of the benchmarks."""
    rows = read_results(committed_path(measured_on(board))).rows.values()
    return max(math.ceil(row.modelled_cycles / row.median) for row in rows if row.modelled_cycles)


def instruction_time(board: Board) -> int:
    """In nanoseconds. QEMU counts 1."""
    cycles_a_second = board.timer_hz * board.chip.facts.cycles_per_tick
    return 1 if board.emulated else -(-(10**9) * _cycles_per_instruction(board) // cycles_a_second)


def _crowding(conduct: Conduct, costs: Costs) -> float:
    """What longer queues add to one job."""
    threads = len(conduct.tasks) + sum(stranger.threads for stranger in conduct.strangers)
    return costs.per_doubling * math.log2(threads)


def overheads_of(conduct: Conduct) -> Overheads:
    system, board = conduct.graph.system, conduct.graph.system.board
    policy = "fixed-priority" if system.scheduler == "fixed-priority" else "edf"
    costs = Costs(**json.loads(COSTS.read_bytes())[measured_on(board)][policy])
    instruction, crowding = instruction_time(board), _crowding(conduct, costs)
    if not isinstance(system.scheduler, str):
        crowding += _STEP  # The user's function was never measured, but has to fit into a step.

    def at_most(instructions: float) -> int:
        return math.ceil(instructions * _MARGIN) * instruction

    def at_least(instructions: int) -> int:
        return max(math.floor(instructions / _MARGIN), 1) * instruction

    tick, step = -(-(10**9) // board.timer_hz), at_most(_STEP)
    alarm = _BESIDE_HANDLERS if system.handlers else 0
    interrupt = at_most(costs.interrupt + crowding)
    idle_alarm = at_most(costs.idle_alarm + alarm + crowding / 2)
    lockable = max(len(conduct.graph.lockable_domains(name)) for name in system.components)
    # The limit on a stretch with interrupts off is no measurement, and so needs no margin.
    under_way = tick + _STEP * instruction
    fifo = board.chip.facts.console.fifo
    return Overheads(
        measured_on=measured_on(board),
        instruction=instruction,
        release=at_most(costs.release + alarm + crowding / 2),
        suspend=at_most(costs.job - costs.release + crowding / 2),
        lock=at_most(costs.lock + crowding),
        held_back=at_most(costs.held_back + costs.bars * lockable + crowding),
        refill=at_most(FREE_REGIONS * costs.miss),
        meter=idle_alarm,
        latency=under_way + idle_alarm + (len(conduct.interrupts) + bool(not board.emulated)) * interrupt,
        timer=at_most(costs.timer_job - costs.job),
        step=step,
        bars=at_most(costs.bars * lockable),
        interrupt=interrupt,
        idle_alarm=idle_alarm,
        stale_timeout=at_most(costs.stale_timeout + alarm + crowding),
        slice=at_most(costs.slice + alarm + crowding),
        throttle=at_most(costs.throttle + 2 * alarm + crowding),
        debt=at_most(costs.debt + alarm + crowding),
        manager=at_most(costs.line),
        floating_point=at_most(costs.floating_point),
        unpaid=at_most(costs.unpaid + costs.unpaid_bars * lockable),
        shortest_by_alarm=at_least(costs.shortest_by_alarm - costs.unpaid),
        shortest_by_device=at_least(min(costs.shortest_by_device, costs.shortest_by_alarm) - costs.unpaid),
        console=at_most(costs.job + crowding + costs.line * fifo / _CONSOLE_LINE),
        console_period=0 if board.emulated else fifo * _CONSOLE_BYTE,
    )
