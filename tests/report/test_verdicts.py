"""Systems whose tasks keep to their description, and which a simpler analysis gets wrong."""

import re
from pathlib import Path

import pytest

from patina_rtos import qemu
from patina_rtos.compose import build_system
from patina_rtos.report.deadlines import deadlines_of
from patina_rtos.script import load_system

#: The tasks that really miss their deadlines, each with words of the report's reason.
MISSES = {
    "chained-debt": {"work": "the budget of chain"},
    "held-back-job": {},
    "lent-time": {"work": "time lent to batch"},
    "preempted-budget": {},
    "restarted-server": {"loop": "calls 'table', which can restart"},
    "short-sleeps": {},
    "short-slices": {"work": "may have a slice"},
    "started-server": {"loop": "'table' can be started"},
    "stated-by-server": {"loop": "critical sections of less urgent threads"},
}
#: Whether this misses depends on how little of each preemption the scheduler charges to it.
MAY_MISS = {"preempted-budget": {"slow"}}


@pytest.mark.parametrize("name", MISSES)
def test_the_verdict_is_what_happens(name, tmp_path):
    system, lines = load_system(Path(__file__).parent / "verdicts" / name), []
    image = build_system(system, tmp_path)
    assert qemu.boot(image.elf, system.board, on_line=lines.append, timeout=60) == 0, lines
    seen = {component: int(time) for component, time in re.findall(r"\[(\w+)\] took (\d+)", "\n".join(lines))}

    for task in deadlines_of(image.plan.layout.graph).tasks:
        assert task.bound is None or seen[task.component] <= task.bound
        if task.name in MISSES[name]:
            assert seen[task.component] > task.deadline
            assert MISSES[name][task.name] in task.reason
        elif task.name not in MAY_MISS.get(name, ()):
            assert task.meets_deadline, task.reason
