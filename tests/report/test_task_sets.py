"""Boots generated task sets beside hostile neighbours, and holds each response to its bound.

PATINA_TASK_SETS says how many, and SEED where to begin; `make test-deadlines` boots 300.
"""

import copy
import multiprocessing
import os
import re
import shutil
import statistics
from pathlib import Path
from typing import NamedTuple

from patina_rtos import qemu
from patina_rtos.compose import build_system
from patina_rtos.report.deadlines import deadlines_of
from patina_rtos.script import load_system

from .task_sets import System, is_fast

HERE = Path(__file__).parent
BOARDS = ("qemu-zynq", "qemu-mps2", "compact")
SETS = int(os.environ.get("PATINA_TASK_SETS", "15"))
SETS_IN_A_SYSTEM = min(SETS // len(BOARDS), 10)
SYSTEMS = SETS // SETS_IN_A_SYSTEM
FIRST_SEED = int(os.environ.get("SEED", "1"))
EMULATORS = int(os.environ.get("PATINA_EMULATORS", "1"))
#: The median bound is no more than this many times the worst response seen.
USEFUL = 1.25


class Observation(NamedTuple):
    task: str
    work: int
    seen: int
    bound: int | None
    is_fast: bool


def observe(seed, board, folder):
    drawn, lines = System(seed, board != "qemu-zynq", SETS_IN_A_SYSTEM), []
    shutil.copytree(HERE / "sets", folder / "sets")
    shutil.copy(HERE / "timing.h", folder)
    for name, text in drawn.files().items():
        (folder / "sets" / name).write_text(text, encoding="utf-8")
    system = load_system(folder / "sets", board)
    image = build_system(system, folder / "out")
    assert qemu.boot(image.elf, system.board, on_line=lines.append, timeout=300) == 0, (seed, lines[-20:])
    output = "\n".join(lines)
    assert set(re.findall(r"fault in (\w+)", output)) <= {"crasher"}, (seed, output)
    seen = {int(number): int(time) for number, time in re.findall(r"(\d+) took (\d+)", output)}

    observations, graph = [], copy.copy(image.plan.layout.graph)
    for number, tasks in enumerate(drawn.sets):
        graph.system = load_system(folder / "sets" / f"set{number}.toml", board)
        bounds = {response.name: response.bound for response in deadlines_of(graph).tasks}
        observations += [
            Observation(
                f"{task.name} of seed {seed}",
                task.work,
                seen[task.number],
                bounds[task.name],
                is_fast(number),
            )
            for task in tasks
        ]
    shutil.rmtree(folder / "out")
    return observations


def test_bounds_are_true_and_useful(board_named, tmp_path):
    seeds = range(FIRST_SEED, FIRST_SEED + SYSTEMS)
    runs = [(seed, board_named(BOARDS[seed % len(BOARDS)]), tmp_path / str(seed)) for seed in seeds]
    with multiprocessing.get_context("fork").Pool(EMULATORS) as pool:
        observations = [each for of_one in pool.starmap(observe, runs, chunksize=1) for each in of_one]

    bounded = [each for each in observations if each.bound]
    ratios = sorted(each.bound / each.seen for each in bounded)
    print(
        f"\n{SYSTEMS * SETS_IN_A_SYSTEM} sets, {len(observations)} tasks, {len(bounded)} with a bound.",
        f"Bound over worst response: least {ratios[0]:.3f}, median {statistics.median(ratios):.3f},",
        f"ninth decile {statistics.quantiles(ratios, n=10)[-1]:.3f};",
        f"median in the fast sets {statistics.median(e.bound / e.seen for e in bounded if e.is_fast):.3f}",
    )
    assert [each for each in observations if each.seen < each.work] == []
    assert [each for each in bounded if each.seen > each.bound] == []
    assert len(bounded) > 0.8 * len(observations)
    assert statistics.median(ratios) <= USEFUL
