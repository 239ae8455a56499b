import re
from pathlib import Path

import pytest

from patina_rtos import qemu
from patina_rtos.board import load_board

STATED = Path(__file__).with_name("stated")
STATEMENTS = """
indirect_calls.apply = ["app.c:handler", "other.c:handler"]
indirect_calls.visit = ["visit"]
indirect_calls.qsort = ["compare"]
indirect_calls.atexit = ["last_words"]
recursion."app.c:walk" = 9
recursion."stated/other.c:walk" = 3
recursion.pong = 6
recursion.visit = 5
"""


def script(statements, level="-O3"):
    return f"""[component.app]
sources = ["{STATED}/app.c", "{STATED}/other.c"]
provides = ["{STATED}/stated.h"]
stack = "16K"
cflags = ["{level}"]{statements}
[component.client]
sources = ["{STATED}/client.c"]
uses = ["app"]
[system]
exit_with = "client"
"""


def verdict_on(reported):
    page = (reported.folder / "report.html").read_text(encoding="utf-8")
    return re.search(r'id="verdict">\s*<span class="(\w+)">([\w ]+)', page).groups()


@pytest.mark.parametrize(
    ("board", "level"), [("qemu-zynq", "-O3"), ("qemu-mps2", "-Os"), ("qemu-mps2", "-O0")]
)
def test_stated_bounds_hold_against_high_water_marks(tmp_path, write, report, board, level):
    reported, lines = (
        report(write(tmp_path, {"system.toml": script(STATEMENTS, level)}), "--board", board),
        [],
    )
    remarks = [line for line in reported.errors.splitlines() if "has no grace" not in line]
    assert (reported.status, reported.data["verdict"], remarks) == (0, "passed", [])
    assert verdict_on(reported) == ("fits", "Passed")
    assert qemu.boot(reported.folder / "system.elf", load_board(board), on_line=lines.append, timeout=60) == 0

    stacks, marks = reported.stacks("app"), dict(re.findall(r"(\w+) took (\d+)", "\n".join(lines)))
    assert len(marks) == 6
    for entry, mark in marks.items():
        depth, slack = stacks[entry]["depth"], 4500 if entry == "sorts" else 200  # It may sort all of RAM.
        assert int(mark) - reported.data["exception_frame"] <= depth < int(mark) + slack, entry
        assert depth == sum(step["bytes"] for step in stacks[entry]["path"])
    assert "last_words" in [step["function"] for step in stacks["main"]["path"]]
    assert [s["text"] for s in stacks["through_a_pointer"]["rests_on"]] == [
        'indirect_calls.visit = ["visit"]',
        "recursion.visit = 5",
    ]
    assert [s["where"].rpartition(":")[2] for s in stacks["direct"]["rests_on"]] == ["10"]
    assert stacks["patina_init"]["rests_on"] == []
    if level == "-O3":
        assert any(step["function"].startswith("ping.") for step in stacks["mutual"]["path"])


def test_an_unknown_stack_is_no_pass_and_says_what_would_settle_it(tmp_path, write, report):
    idle = '\nindirect_calls.never_linked = []\nindirect_calls.dispatch = ["unlisted"]'
    reported = report(write(tmp_path, {"system.toml": script(idle)}))
    assert (reported.status, reported.data["passed"], reported.data["verdict"]) == (0, True, "unproven")
    assert verdict_on(reported) == ("warning", "Not proven")
    assert {entry: s["settled_by"] for entry, s in reported.stacks("app").items() if s["depth"] is None} == {
        "main": ["indirect_calls.atexit = [...]"],
        "direct": ['recursion."app.c:walk" = N'],
        "namesake": ['recursion."other.c:walk" = N'],
        "mutual": ["recursion.ping = N"],
        "dispatch": ["indirect_calls.apply = [...]"],  # not its caller's, though it was inlined there
        "through_a_pointer": ["indirect_calls.visit = [...]"],
        "sorts": ["indirect_calls.qsort = [...]"],
    }
    assert "state `recursion.ping = N`" in reported.errors
    assert "system.toml:6: note: no figure needs `indirect_calls.never_linked = []`" in reported.errors
    assert reported.errors.endswith("patina: not proven: 7 stacks may not fit\n")


def test_a_bound_that_is_too_high_for_the_stack_is_no_pass(tmp_path, write, report):
    reported = report(write(tmp_path, {"system.toml": script(STATEMENTS.replace("= 9", "= 200"))}))
    assert (reported.status, reported.data["verdict"]) == (0, "unproven")
    assert re.search(r"direct in 'app' may need more .* the 199 frames of walk", reported.errors)


def test_wrong_names(tmp_path, write, report):
    wrong = """
recursion.wlak = 2
recursion.walk = 2
recursion."ap.c:walk" = 2
recursion."ping.constprop.7" = 2
indirect_calls.qsort = [
    "compare",
    "compar",
]
"""
    reported = report(write(tmp_path, {"system.toml": script(wrong)}))
    assert (reported.status, (reported.folder / "report.html").exists()) == (2, False)
    assert [line.partition("system.toml:")[2] for line in reported.errors.splitlines()] == [
        "6: recursion: 'app' has no function 'wlak'; did you mean 'app.c:walk' or 'other.c:walk'?",
        "7: recursion: 'app' has several functions named 'walk'; write 'app.c:walk' or 'other.c:walk'",
        "8: recursion: 'app' has no function 'ap.c:walk'; did you mean 'app.c:walk' or 'other.c:walk'?",
        "12: indirect_calls: 'app' has no function 'compar'; did you mean 'compare'?",
    ]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("recursion.walk = 0", "recursion.walk = 0 is out of range"),
        ('indirect_calls.apply = "handler"', 'write ["handler"]'),
        ('recursion."" = 1', "is empty"),
    ],
)
def test_wrong_values(tmp_path, write, report, statement, message):
    reported = report(write(tmp_path, {"system.toml": script(f"\n{statement}")}))
    assert reported.status == 2 and "system.toml:6: " in reported.errors and message in reported.errors
