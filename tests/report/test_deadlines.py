"""Against task sets worked out by hand. The analysis reads no code, so they share one image."""

import copy
import random
import re
import resource

import pytest

from patina_rtos.bench.results import committed_path, read_results
from patina_rtos.board import built_in_boards
from patina_rtos.compose import build_system
from patina_rtos.diagnostics import CompositionError
from patina_rtos.report.deadlines import deadline_findings, deadlines_of
from patina_rtos.report.overheads import instruction_time
from patina_rtos.script import load_system

MS = 10**6
#: More than the overheads come to in any of these.
SLACK = MS // 4


def task(name, component, period, wcet, **keys):
    keys |= {"component": component, "period": f"{period}ms", "wcet": f"{wcet}ms"}
    return f"[task.{name}]\n" + "".join(f"{key} = {value!r}\n" for key, value in keys.items())


def components(high="", low=""):
    return (
        f'[component.high]\nsources = ["main.c"]\npriority = 30\n{high}\n'
        f'[component.low]\nsources = ["main.c"]\npriority = 20\n{low}\n'
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory, write):
    calls = "patina_mutex_lock(&m) + patina_thread_set_params(patina_thread_self(), &p)"
    source = "#include <patina.h>\npatina_mutex_t m;\npatina_thread_params_t p;\n"
    source += f"int main(void) {{ return {calls}; }}\n"
    return write(tmp_path_factory.mktemp("deadlines"), {"main.c": source, "system.toml": components()})


@pytest.fixture(scope="module")
def analyse(folder, write):
    built = build_system(load_system(folder), folder / "out").plan.layout.graph

    def run(script):
        graph = copy.copy(built)
        graph.system = load_system(write(folder, {"system.toml": script}))
        deadlines = deadlines_of(graph)
        findings = [str(finding) for finding in deadline_findings(graph, deadlines)]
        return {response.name: response.bound for response in deadlines.tasks}, findings

    return run


def assert_just_above(bounds, **milliseconds):
    for name, expected in milliseconds.items():
        assert expected * MS < bounds[name] < expected * MS + SLACK, name


def test_preemption(analyse):
    script = (
        components() + task("a", "high", 7, 3) + task("b", "low", 12, 2) + task("c", "low", 30, 5, priority=5)
    )
    bounds, findings = analyse(script)
    assert_just_above(bounds, a=3, b=5, c=18)
    assert findings == []


def test_twins_delay_each_other(analyse):
    bounds, _ = analyse(components() + task("a", "high", 10, 3) + task("b", "high", 10, 3))
    assert_just_above(bounds, a=6, b=6)


def test_each_less_urgent_task_blocks_once(analyse):
    script = components() + task("a", "high", 20, 1)
    script += task("b", "low", 50, 4, critical_section="2ms") + task(
        "c", "low", 50, 4, critical_section="3ms"
    )
    assert_just_above(analyse(script)[0], a=6, b=9)


def test_a_task_that_states_no_mutex_is_not_blocked(analyse):
    script = components() + task("b", "low", 50, 4, critical_section="2ms")
    assert_just_above(analyse(script + task("a", "high", 20, 1, critical_section="0ns"))[0], a=1)


def test_a_budget_can_strike_twice_in_a_row(analyse):
    bounds, _ = analyse(components(high='budget = "2ms"\nperiod = "10ms"') + task("a", "low", 20, 3))
    assert_just_above(bounds, a=7)


def test_a_task_waits_for_its_own_budget_only_if_that_can_run_out(analyse):
    tasks = task("a", "high", 100, 5)
    assert_just_above(analyse(components(high='budget = "6ms"\nperiod = "10ms"') + tasks)[0], a=5)
    assert_just_above(analyse(components(high='budget = "2ms"\nperiod = "10ms"') + tasks)[0], a=29)


def test_a_budget_takes_no_more_than_its_tasks_need(analyse):
    script = components(high='budget = "8ms"\nperiod = "10ms"') + task("a", "low", 200, 20)
    assert_just_above(analyse(script + task("b", "high", 1000, 9))[0], a=29, b=13)


def test_a_spent_budget_borrows_time_in_every_period(analyse):
    script = components(high='budget = "1ms"\nperiod = "10ms"') + task("a", "low", 200, 20)
    assert_just_above(analyse(script + task("b", "high", 1000, 50))[0], a=24)
    assert_just_above(analyse(script + task("b", "high", 1000, 50, critical_section="2ms"))[0], a=35)


def test_less_urgent_tasks_block_again_after_each_wait_for_a_budget(analyse):
    script = components(high='budget = "5ms"\nperiod = "10ms"') + task("a", "high", 200, 9)
    assert_just_above(analyse(script + task("b", "low", 200, 50))[0], a=19)
    assert_just_above(analyse(script + task("b", "low", 200, 50, critical_section="2ms"))[0], a=39)


def test_preemptions_can_spend_a_budget(analyse):
    script = components(low='budget = "2020us"\nperiod = "10ms"') + task("b", "low", 100, 2)
    assert analyse(script + task("a", "high", 5, 0.001))[0]["b"] < 3 * MS
    assert analyse(script + task("a", "high", 0.05, 0.001))[0]["b"] > 10 * MS


def test_slices_cost_their_own_task_and_those_below(analyse):
    def bounds(**keys):
        return analyse(components() + task("a", "high", 20, 5, **keys) + task("b", "low", 20, 1))[0]

    plain, sliced = bounds(), bounds(slice="10us")
    assert all(1.01 * plain[name] < sliced[name] < 1.25 * plain[name] for name in "ab")
    assert bounds(slice="100ns") == {"a": None, "b": None}


@pytest.mark.parametrize("priorities", [1, 16])
def test_128_tasks_by_deadline_take_seconds(analyse, priorities):
    dice = random.Random(1)
    periods = sorted(round(1000 ** dice.random(), 3) for _ in range(128))
    script = '[system]\nscheduler = "edf"\n' + components()
    for index, period in enumerate(periods):
        keys = {"priority": 20 - index * priorities // 128, "critical_section": "1us"}
        script += task(f"t{index}", ("high", "low")[index % 2], period, round(period * 0.7 / 128, 4), **keys)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_utime  # CPU time, which a busy host does not stretch
    bounds, findings = analyse(script)
    assert resource.getrusage(resource.RUSAGE_SELF).ru_utime - before < 10
    assert len(bounds) == 128
    assert findings == []


def test_edf_meets_what_arrival_order_can_miss(analyse):
    script = components() + task("a", "high", 10, 2, deadline="3ms") + task("b", "high", 20, 8)
    bounds, findings = analyse('[system]\nscheduler = "edf"\n' + script)
    assert_just_above(bounds, a=2)
    assert findings == []
    (finding,) = analyse(script)[1]
    assert "task 'a' can miss its deadline of 3 ms: its response time can reach 10" in finding
    assert re.search(r"8[.\d]* ms to task b", finding)


def test_overheads_alone_can_cause_a_miss(analyse):
    bounds, (finding,) = analyse(components() + task("a", "high", 0.01, 0.0095))
    assert bounds == {"a": None}
    assert "% of the CPU" in finding
    assert "the system's overheads" in finding


#: The CPU's clock, and the board on which the cycle model has priced the benchmarks for it.
MODELLED = {
    "zedboard": (666_666_667, "qemu-zynq"),
    "qemu-zynq": (200_000_000, "qemu-zynq"),
    "qemu-mps2": (25_000_000, "qemu-mps2"),
}


@pytest.mark.parametrize("board", MODELLED)
def test_a_copied_board_file_is_silicon_and_no_faster_than_the_model(folder, write, tmp_path, board):
    text = re.sub(r"semihosting = .*\n", "", built_in_boards()[board].read_text())
    (tmp_path / "mine.toml").write_text(text.replace("\ntimer_hz", "\nsemihosting = true\ntimer_hz"))
    system = load_system(write(folder, {"system.toml": components()}), str(tmp_path / "mine.toml"))
    assert system.board.semihosting
    nanoseconds = instruction_time(system.board)
    hertz, priced_on = MODELLED[board]
    rows = read_results(committed_path(priced_on)).rows.values()
    assert all(nanoseconds * row.median >= row.modelled_cycles * 10**9 / hertz for row in rows)


def test_a_more_urgent_component_must_be_bounded(analyse):
    bounds, (finding,) = analyse(components() + task("a", "low", 10, 1))
    assert bounds == {"a": None}
    assert "'high' can run at priority 20 or above with neither a [task] nor a budget" in finding


def test_a_miss_fails_the_command(folder, write, report):
    script = components() + task("a", "high", 10, 6) + task("b", "low", 20, 6, deadline="15ms")
    reported = report(write(folder, {"system.toml": script}))
    assert reported.status == 1
    assert "system.toml:13: error: task 'b' can miss its deadline of 15 ms" in reported.errors
    assert [task["meets_deadline"] for task in reported.data["deadlines"]["tasks"]] == [True, False]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (task("a", "hihg", 10, 1), "unknown component 'hihg'; did you mean 'high'?"),
        (task("a", "high", 10, 1, deadline="11ms"), "deadline = 11ms is longer than the period of 10ms"),
        (task("a", "high", 10, 1, critical_section="2ms"), "is longer than the wcet of 1ms"),
        (task("a", "low", 10, 1, priority=21), "priority = 21 is above the max_priority of 'low', 20"),
        (task("a", "low", 0, 1), "is out of range"),
        ('[task.a]\ncomponent = "low"\nperiod = "1ms"\n', "needs the key 'wcet'"),
    ],
)
def test_mistakes(folder, write, table, message):
    with pytest.raises(CompositionError) as raised:
        load_system(write(folder, {"system.toml": components() + table}))
    assert message in str(raised.value)
