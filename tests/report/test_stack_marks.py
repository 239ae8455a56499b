"""Boots generated task sets, and holds what they observe to the report's figures.

PATINA_TASK_SETS says how many on each board; `make test-report` boots 30.
"""

import os
import random
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from patina_rtos.board import built_in_boards

SEEDS = range(int(os.environ.get("PATINA_TASK_SETS", "3")))
#: A set in which no task has a bound would test nothing, so another is drawn.
DRAWS = 5
#: What a job runs beside its spinning, in instructions: its calls, and its reading of the clock.
JOB_EXTRA, HOLD_EXTRA = 400, 250
#: The compact profile, with room for a set. Small blocks would slow QEMU down.
COMPACT = re.sub(
    "ram_end = .*", 'ram_end = 0x2040_0000\nblock_size = "1K"', built_in_boards()["qemu-mps2-64k"].read_text()
).replace("page_size = 256", 'page_size = "4K"\nemulated = true')

THREAD = """
static int {name}(void *unused)
{{
    paint_stack();
    store_paint();
    patina_time_t worst = 0;
    for (patina_time_t due = START + {offset}; due < END; due += {period}) {{
        patina_thread_sleep_until(due);
        {hold}
        {name}_0({spin});
        patina_time_t response = patina_time_current() - due;
        worst = response > worst ? response : worst;
    }}
    patina_thread_sleep_until(SILENT);
    printf("response {name} %llu, or %f ms\\n", worst, worst / 1e6);
    printf("stack store store_hold %d\\n", store_mark());
    printf("stack {component} {name} %d\\n", high_water_mark());
    return 0;
}}
"""
MAIN = """
int main(void)
{{
    paint_stack();
    patina_thread_t threads[{count}];
    if ({creates} || patina_time_current() > START)
        return 1;
    for (int i = 0; i < {count}; i++)
        patina_thread_join(threads[i], NULL);
    printf("done after %g s\\n", patina_time_current() / 1e9);
    printf("stack {component} main %d\\n", high_water_mark());
    return 0;
}}
"""


@dataclass
class Task:
    name: str
    component: str
    period: int
    deadline: int
    spin: int
    hold: int
    offset: int
    priority: int = 0

    @property
    def critical_section(self):
        return self.hold and self.hold + HOLD_EXTRA

    @property
    def wcet(self):
        return self.spin + JOB_EXTRA + self.critical_section


def make_tasks(dice, policy):
    count, load = dice.randint(3, 10), dice.uniform(0.3, 0.7)
    shares = [dice.uniform(0.2, 1) for _ in range(count)]
    tasks = []
    for index, share in enumerate(shares):
        period = dice.choice([60, 100, 250, 400, 1000, 2500]) * 1000 + dice.choice([0, 0, 7130])
        work = int(period * load * share / sum(shares))
        hold = dice.choice([0, min(work // 2, 15_000)])
        deadline = dice.choice([period, period * 3 // 4])
        # Those that hold the mutex come a little early, so that the others find it taken.
        offset = 0 if hold else 3000
        tasks.append(Task(f"t{index}", f"c{dice.randrange(3)}", period, deadline, work - hold, hold, offset))
    deadlines = sorted({task.deadline for task in tasks})
    for task in tasks:
        rank = deadlines.index(task.deadline)
        task.priority = 40 - (rank // 4 if policy == "edf" else 2 * rank)
    return tasks


def call_chain(dice, name):
    """Frames of random sizes, each touched at its deepest byte."""
    depth, text = dice.randint(1, 5), ""
    for level in reversed(range(depth)):
        size = dice.choice([8, 100, 700, 1500])
        inner = f"{name}_{level + 1}(time)" if level + 1 < depth else "spin(time)"
        body = f"volatile char frame[{size}]; frame[0] = 1; {inner}; frame[0] += 1;"
        text += f"static __attribute__((noipa)) void {name}_{level}(uint32_t time) {{ {body} }}\n"
    return text


def source(dice, component, tasks):
    text = '#include "probe.h"\n#include "store.h"\n#include <stdio.h>\n'
    for task in tasks:
        fields = vars(task) | {"hold": f"store_hold({task.hold});" * bool(task.hold)}
        text += call_chain(dice, task.name) + THREAD.format(**fields)
    creates = " || ".join(
        f"patina_thread_create(&threads[{index}], {task.name}, NULL, "
        f"&(patina_thread_params_t){{.priority = {task.priority}, .deadline = {task.deadline}}})"
        for index, task in enumerate(tasks)
    )
    return text + MAIN.format(component=component, count=len(tasks), creates=creates)


def generate(seed, dice, board):
    """Every third set is scheduled by deadline, and every third has budgets."""
    policy, has_budgets = ("edf" if seed % 3 == 1 or seed % 12 == 11 else "fixed-priority"), seed % 3 == 2
    tasks, files = make_tasks(dice, policy), {}
    script = f'[system]\nboard = "{board}"\nscheduler = "{policy}"\n'
    script += '[component.store]\nsources = ["store.c"]\nprovides = ["store.h"]\nstack = "16K"\n'
    for name in sorted({task.component for task in tasks}):
        own = [task for task in tasks if task.component == name]
        files[f"{name}.c"] = source(dice, name, own)
        script += f'[component.{name}]\nsources = ["{name}.c"]\nuses = ["store"]\npriority = 1\n'
        script += 'max_priority = 40\nlimits = { threads = 11 }\nstack = "16K"\nmemory = "256K"\n'
        script += f'cflags = ["{dice.choice(["-O2", "-O2", "-Os", "-O1"])}"]\n'
        if has_budgets and name == tasks[0].component:
            share = sum(task.wcet / task.period for task in own)
            script += f'budget = "{int(200_000 * min(share + dice.uniform(0.35, 0.6), 0.95))}ns"\n'
            script += 'period = "200us"\n'
    if has_budgets:
        script += f'[component.hog]\nsources = ["hog.c"]\npriority = {dice.choice([35, 50])}\n'
        script += 'budget = "20us"\nperiod = "500us"\n'
    for task in tasks:
        script += f'[task.{task.name}]\ncomponent = "{task.component}"\npriority = {task.priority}\n'
        for key in ("period", "deadline", "wcet", "critical_section"):
            script += f'{key} = "{getattr(task, key)}ns"\n'
    return files | {"system.toml": script, "compact.toml": COMPACT}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("board", ["qemu-zynq", "qemu-mps2", "compact.toml"])
def test_nothing_observed_exceeds_the_report(board, seed, tmp_path, write, report):
    folder, dice = shutil.copytree(Path(__file__).parent / "periodic", tmp_path / "set"), random.Random(seed)
    for _ in range(DRAWS):
        reported = report(write(folder, generate(seed, dice, board)))
        if bounded := [task for task in reported.data["deadlines"]["tasks"] if task["bound"]]:
            break
    assert bounded

    command = [
        sys.executable,
        "-m",
        "patina_rtos",
        "run",
        folder,
        "--out",
        reported.folder,
        "--timeout",
        "120",
    ]
    run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout + run.stderr

    observed = {name: int(time) for name, time in re.findall(r"response (\w+) (\d+)", run.stdout)}
    for task in bounded:
        print(f"response of {task['name']}: {observed[task['name']]} of {task['bound']}")
        assert task["wcet"] - JOB_EXTRA - HOLD_EXTRA < observed[task["name"]] <= task["bound"]

    marks = re.findall(r"stack (\w+) (\w+) (\d+)", run.stdout)
    assert len(marks) > 2 * len(observed)
    for component, entry, mark in marks:
        depth = reported.stacks(component)[entry]["depth"]
        print(f"stack of {component}.{entry}: {mark} of {depth}")
        assert 0 < int(mark) <= depth + reported.data["exception_frame"]
