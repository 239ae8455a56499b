"""Boots generated programs, and holds the high-water marks of their stacks to the report's figures.

PATINA_STACK_PROGRAMS says how many on each board; `make test-report` boots 30.
"""

import os
import random
import re
import shutil
from pathlib import Path

import pytest

from patina_rtos import qemu
from patina_rtos.board import built_in_boards
from patina_rtos.script import load_system

SEEDS = range(int(os.environ.get("PATINA_STACK_PROGRAMS", "1")))
#: The compact profile, with room for a program. Small blocks would slow QEMU down.
COMPACT = re.sub(
    "ram_end = .*", 'ram_end = 0x2040_0000\nblock_size = "1K"', built_in_boards()["qemu-mps2-64k"].read_text()
).replace("page_size = 256", 'page_size = "4K"\nemulated = true')

THREAD = """
static int {name}(void *unused)
{{
    paint_stack();
    store_paint();
    for (patina_time_t due = START; due < END; due += {period}) {{
        patina_thread_sleep_until(due);
        store_hold({period} / 40);
        {name}_0({period} / 40);
    }}
    patina_thread_sleep_until(SILENT);
    printf("{name} is done after %f ms\\n", patina_time_current() / 1e6);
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


def call_chain(dice, name):
    """Frames of random sizes, each touched at its deepest byte."""
    depth, text = dice.randint(1, 5), ""
    for level in reversed(range(depth)):
        size = dice.choice([8, 100, 700, 1500])
        inner = f"{name}_{level + 1}(time)" if level + 1 < depth else "spin(time)"
        body = f"volatile char frame[{size}]; frame[0] = 1; {inner}; frame[0] += 1;"
        text += f"static __attribute__((noipa)) void {name}_{level}(uint32_t time) {{ {body} }}\n"
    return text


def source(dice, component):
    text, creates = '#include "probe.h"\n#include "store.h"\n#include <stdio.h>\n', []
    for index in range(dice.randint(1, 3)):
        name, period = f"thread{index}", dice.randint(60_000, 1_000_000)
        text += call_chain(dice, name) + THREAD.format(name=name, component=component, period=period)
        params = f"&(patina_thread_params_t){{.priority = {dice.randint(2, 40)}}}"
        creates.append(f"patina_thread_create(&threads[{index}], {name}, NULL, {params})")
    return text + MAIN.format(component=component, count=len(creates), creates=" || ".join(creates))


def generate(dice, board):
    """Its threads preempt each other, so the CPU also saves registers at the deepest points."""
    files, script = {}, f'[system]\nboard = "{board}"\n'
    script += '[component.store]\nsources = ["store.c"]\nprovides = ["store.h"]\nstack = "16K"\n'
    for name, level in (("c0", "-O2"), ("c1", "-Os"), ("c2", "-O1")):
        files[f"{name}.c"] = source(dice, name)
        script += f'[component.{name}]\nsources = ["{name}.c"]\nuses = ["store"]\npriority = 1\n'
        script += 'max_priority = 40\nlimits = { threads = 4 }\nstack = "16K"\nmemory = "256K"\n'
        script += f'cflags = ["{level}"]\n'
    return files | {"system.toml": script, "compact.toml": COMPACT}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("board", ["qemu-zynq", "qemu-mps2", "compact.toml"])
def test_no_mark_exceeds_the_report(board, seed, tmp_path, write, report):
    folder = shutil.copytree(Path(__file__).parent / "periodic", tmp_path / "program")
    reported, lines = report(write(folder, generate(random.Random(f"{board} {seed}"), board))), []
    image = reported.folder / "system.elf"
    assert qemu.boot(image, load_system(folder).board, on_line=lines.append, timeout=120) == 0, lines

    marks = re.findall(r"stack (\w+) (\w+) (\d+)", "\n".join(lines))
    assert {component for component, _, _ in marks} == {"store", "c0", "c1", "c2"}
    for component, entry, mark in marks:
        depth = reported.stacks(component)[entry]["depth"]
        print(f"stack of {component}.{entry}: {mark} of {depth}")
        assert 0 < int(mark) <= depth + reported.data["exception_frame"]
