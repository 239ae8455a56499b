"""What a task's neighbours can do that no [task] describes. All cases share one image."""

import copy
import shutil
from dataclasses import replace

import pytest

from patina_rtos.board import built_in_boards
from patina_rtos.compose import build_system
from patina_rtos.report.deadlines import deadline_findings, deadlines_of
from patina_rtos.script import load_system

US, MS = 10**3, 10**6
BUDGET = 'budget = "1ms"\nperiod = "10ms"'
RESTARTS = 'on_fault = "restart"'
STATED = 'critical_section = "500us"'

#: Each component's keys, and the body of its one function.
COMPONENTS = {
    "control": (
        'uses = ["store"]',
        "store_serve() + patina_thread_set_params(patina_thread_self(), &params)",
    ),
    "plain": ("", "0"),
    "visitor": ('uses = ["store"]', 'store_serve() + puts("")'),
    "store": ('provides = ["store.h"]', "patina_mutex_lock(&mutex)"),
    "shell": ('starts = ["table"]', 'patina_process_create(&(patina_process_t){0}, "table", 0)'),
    "table": ('provides = ["table.h"]', "0"),
    "driver": ('devices = ["uart1"]', "patina_device_wait_until(&(patina_device_t){0}, 0)"),
    "sender": ("", "patina_channel_send(&end, 0, 0) + patina_channel_retrieve_send(&end, 0)"),
    "receiver": ("", "patina_channel_recv(&end, 0, 0) + patina_channel_retrieve_recv(&end, 0)"),
    "taker": ('uses = ["tokens"]', "tokens_serve()"),
    "tokens": ('provides = ["tokens.h"]', "patina_semaphore_take(&(patina_semaphore_t){0})"),
    "giver": ('uses = ["tokens"]', "tokens_serve()"),
}
SERVERS = ("store", "table", "tokens")
HEAD = """#include <patina.h>
#include <stdio.h>
patina_mutex_t mutex;
patina_endpoint_t end;
patina_thread_params_t params;
int store_serve(void), tokens_serve(void);
"""


def script(tasks, system="", **keys):
    """A component's `keys` may begin with its priority. Without one it is the least urgent."""
    text = f'[system]\n{system}\n[channel.c]\nfrom = "sender"\nto = "receiver"\ntransport = "copy"\n'
    for name, (fixed, _) in COMPONENTS.items():
        priority, *more = keys.get(name, (1,))
        text += "\n".join(
            [f"[component.{name}]", f'sources = ["{name}.c"]\npriority = {priority}', fixed, *more, ""]
        )
    for name, more in tasks.items():
        text += f'[task.{name}]\ncomponent = "{name}"\nperiod = "100ms"\nwcet = "3ms"\n{more}\n'
    return text


def sources():
    files = {f"{name}.h": f"int {name}_serve(void);\n" for name in SERVERS}
    for name, (_, body) in COMPONENTS.items():
        function = f"{name}_serve" if name in SERVERS else "main"
        files[f"{name}.c"] = f"{HEAD}int {function}(void) {{ return {body}; }}\n"
    return files


@pytest.fixture(scope="module")
def analyse(tmp_path_factory, write):
    folder = write(tmp_path_factory.mktemp("conduct"), sources() | {"system.toml": script({})})
    built = build_system(load_system(folder), folder / "out").plan.layout.graph

    def run(tasks, files=None, threads=1, **keys):
        graph = copy.copy(built)
        graph.own_threads = built.own_threads | {
            "visitor": replace(built.own_threads["visitor"], count=threads)
        }
        graph.system = load_system(
            write(folder, sources() | (files or {}) | {"system.toml": script(tasks, **keys)})
        )
        deadlines = deadlines_of(graph)
        findings = "\n".join(map(str, deadline_findings(graph, deadlines)))
        return {response.name: response.bound for response in deadlines.tasks}, findings

    return run


def about(milliseconds):
    return pytest.approx(milliseconds * MS + 125 * US, abs=125 * US)


@pytest.mark.parametrize(
    ("name", "keys", "how"), [("table", (), "be started"), ("store", (RESTARTS,), "restart")]
)
def test_a_keeper_runs_at_its_components_priority_and_on_its_budget(analyse, name, keys, how):
    def beside(*keeper):
        return analyse({"plain": ""}, plain=(20,), **{name: (*keeper, *keys)})

    bounds, findings = beside(20)
    assert bounds == {"plain": None}
    assert (
        f"error: task 'plain' can miss its deadline of 100 ms: '{name}' can {how} at priority 20" in findings
    )
    assert beside(19) == ({"plain": about(3)}, "")
    assert beside(20, BUDGET) == ({"plain": about(5)}, "")


def test_a_task_does_not_describe_its_components_restart(analyse):
    tasks, keys = {"control": "", "plain": ""}, {"control": (10,), "store": (1, STATED)}
    assert analyse(tasks, plain=(20, RESTARTS), **keys)[0] == {"control": None, "plain": about(3)}
    assert analyse(tasks, plain=(20, RESTARTS, "max_restarts = 0"), **keys)[0]["control"] == about(6.5)


def test_a_caller_lends_a_restart_its_priority_and_its_budget(analyse):
    tasks, keys = {"control": "", "plain": ""}, {"plain": (10,), "store": (1, RESTARTS, STATED)}
    bounds, findings = analyse(tasks, control=(20,), **keys)
    assert bounds == {"control": None, "plain": None}
    assert "it calls 'store', which can restart" in findings
    assert "task 'control' can go first, and calls 'store'" in findings
    # Each of the two budgets can end inside the server's critical section.
    assert analyse(tasks, control=(20, BUDGET), **keys)[0] == {"control": None, "plain": about(7)}


def test_a_strangers_mutex_needs_a_statement(analyse):
    bounds, findings = analyse({"control": ""}, control=(20,))
    assert bounds == {"control": None}
    assert "a mutex that 'visitor' holds in 'store', which states no critical_section" in findings
    assert analyse({"control": ""}, control=(20,), store=(1, STATED)) == ({"control": about(3.5)}, "")
    assert analyse({"control": ""}, control=(20,), store=(1, STATED), visitor=(30, BUDGET))[0] == {
        "control": about(6.5)
    }


def test_a_stranger_with_two_threads_can_leave_a_mutex_held_again_and_again(analyse):
    keys = {"control": (20,), "store": (1, STATED), "threads": 2}
    assert analyse({"control": ""}, visitor=(19, BUDGET), **keys)[0] == {"control": about(4)}
    bounds, findings = analyse({"control": ""}, visitor=(30, BUDGET), **keys)
    assert bounds == {"control": None}
    assert "to time lent to visitor" in findings


def test_a_copied_channel_shares_a_lock_with_every_other(analyse):
    bounds, findings = analyse({"sender": ""}, sender=(20,))
    assert bounds == {"sender": None}
    assert "under a lock that 'receiver' can hold" in findings
    assert analyse({"sender": "", "receiver": ""}, sender=(20,))[0]["sender"] == about(3)


def test_a_shared_semaphore_is_pointed_out(analyse):
    findings = analyse({"taker": ""}, taker=(20,))[1]
    assert (
        "warning: the bound of 'taker' leaves out semaphores that it shares with 'giver' in 'tokens'"
        in findings
    )


def test_a_budget_costs_more_where_a_device_preempts(analyse):
    def beside(neighbour):
        keys = {"plain": (10, 'budget = "90ms"\nperiod = "100ms"'), neighbour: (20, BUDGET)}
        return analyse({"plain": ""}, **keys)[0]["plain"]

    assert beside("driver") > beside("shell") > 5 * MS


def test_the_consoles_thread_counts_where_the_uart_is_slow(analyse, tmp_path):
    silicon = shutil.copy(built_in_boards()["qemu-zynq"], tmp_path / "mine.toml")

    def beside(neighbour):
        keys = {"plain": (10,), neighbour: (20, BUDGET)}
        return analyse({"plain": ""}, system=f'board = "{silicon}"', **keys)[0]["plain"]

    assert beside("visitor") > beside("taker") + 50 * US


@pytest.mark.parametrize(
    ("code", "sets_one"),
    [
        ("params.slice = n;", True),
        ("f(&(patina_thread_params_t){.priority = 3, .slice = PATINA_US(1)});", True),
        ("patina_thread_params_t p = {10, 1000, 0, 0};", True),
        ("f(&(patina_thread_params_t){10, SLICE});", True),
        ('#include "helper.h"', True),
        ("patina_thread_params_t p = {10, 0, 500, 0}, q = {.priority = 1, .slice = 0};", False),
        ("f((patina_thread_params_t[]){{10, SLICE}});", True),
        ("int go(patina_thread_params_t params) { return f(&thread, entry, 0, &params); }", False),
        ("if (params.slice == 5) {} /* params.slice = 5; */", False),
    ],
)
def test_a_slice_must_be_stated(analyse, code, sets_one):
    files = {"control.c": code, "helper.h": "p->slice = 5;"}
    keys = {"control": (20,), "store": (1, STATED)}
    assert (
        "may have a slice that the script does not state" in analyse({"control": ""}, files, **keys)[1]
    ) == sets_one
    assert analyse({"control": 'slice = "1ms"'}, files, **keys) == ({"control": about(3.5)}, "")


def test_a_main_that_sets_no_parameters_has_its_components_priority(analyse):
    tasks = {"plain": "priority = 30", "taker": ""}
    bounds, findings = analyse(tasks, plain=(10, "max_priority = 30"), taker=(20,))
    assert bounds == {"plain": about(6), "taker": about(3)}
    assert "task 'plain' counts at priority 10, since 'plain' never sets another" in findings


def test_a_main_that_sets_no_deadline_goes_last(analyse):
    tasks = {"plain": 'deadline = "5ms"', "control": ""}
    bounds, _ = analyse(tasks, system='scheduler = "edf"', plain=(20,), control=(20,), store=(1, STATED))
    assert bounds == {"plain": about(6.5), "control": about(3.5)}
