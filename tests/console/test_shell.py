"""The shell under `patina run`, through a terminal. Each board boots once, and goes through all of these."""

import json
import os
import random
import re
from pathlib import Path

import pytest

from patina_rtos import qemu
from patina_rtos.cli import main

PLANT = Path(__file__).with_name("plant")
EXAMPLE = Path(__file__).parents[2] / "composition/shell"
PROMPT = "[shell] > "
UP, DOWN, RIGHT, LEFT = (f"\033[{letter}" for letter in "ABCD")
HOME, END, DELETE, BACKSPACE = "\033OH", "\033[4~", "\033[3~", "\x7f"


class Shell:
    def __init__(self, terminal):
        self.terminal = terminal

    def enter(self, keys=""):
        """All that the shell says until the next prompt, after the line itself."""
        terminal = self.terminal
        terminal.clear()
        terminal.type(f"{keys}\r")

        def said():
            return [row.removeprefix("[shell] ") for row in terminal.rows if row.startswith("[shell] ")]

        terminal.until(lambda: len(said()) > 1 and terminal.rows[-1] == PROMPT.rstrip())
        return said()[1:-1]

    def table(self, command):
        return [re.split(r"  +", row) for row in self.enter(command)[1:]]

    def ps(self):
        return {name: rest for name, *rest in self.table("ps") if rest}

    def until_ps(self, name, *wanted):
        for _ in range(200):
            if (found := tuple(self.ps()[name][:3])) == wanted:
                return
        assert found == wanted

    def shares(self):
        return {name: float(row[-1].rstrip("%")) for name, row in self.ps().items()}


def edits(shell):
    terminal = shell.terminal
    terminal.type(f"ay bé{BACKSPACE}d{LEFT}é{HOME}s")
    terminal.rests_at(f"{PROMPT}say béd", len(PROMPT) + 1)
    assert shell.enter(f'{END} x{LEFT}{DELETE}"two words" gone\x17') == ["<béd><two words>"]
    assert shell.enter(f"junk\x15say a junk{LEFT * 5}\x0b") == ["<a>"]

    terminal.type(f"say new{UP * 5}")  # It keeps two.
    terminal.rests_at(f'{PROMPT}say béd "two words" ')
    terminal.type(DOWN)
    terminal.rests_at(f"{PROMPT}say a")
    assert shell.enter(DOWN * 3) == ["<new>"]
    assert shell.enter(f"{UP}{RIGHT}er") == ["<newer>"]

    terminal.type("say " + "0123456789" * 9)
    terminal.rests_at("[shell] " + ("0123456789" * 9)[-71:])
    terminal.type(HOME)
    terminal.rests_at((f"{PROMPT}say " + "0123456789" * 9)[:79], len(PROMPT))
    terminal.type("\x0b")


def mistakes(shell):
    assert shell.enter() == []
    assert shell.enter("pss") == ["there is no command 'pss'; `help` lists them"]
    assert shell.enter('say "open') == ["a quote is not closed"]
    assert shell.enter("say" + " x" * 16) == ["the line has too many words"]
    assert shell.enter("ps nobody") == ["ps: there is no component 'nobody'"]
    assert shell.enter("order") == ["order: Invalid argument"]
    assert shell.enter("restart") == ["restart: give the name of one component"]
    assert shell.enter("restart nobody") == ["restart: there is no component 'nobody'"]
    assert "not in shell's may_restart" in shell.enter("restart bystander")[0]
    assert "only another component starts it" in shell.enter("restart child")[0]
    assert {"ask", "exit", "ps", "reboot"} < {row.split()[0] for row in shell.enter("help")}
    assert shell.enter("ask name\rBoc\x7fb") == ["name? Bob", "ask: status 4"]


def a_line_from_the_side(shell):
    terminal = shell.terminal
    terminal.clear()
    terminal.paste(f"order log 200\rsay half{LEFT * 2}".encode())
    terminal.shows("from the side")
    terminal.rests_at(f"{PROMPT}say half", len(PROMPT) + 6)
    assert re.fullmatch(r"\[worker\] \d+\.\d{6} warning: from the side", terminal.rows[1])
    assert len(terminal.rows) == 3 and terminal.colour_of("from the side") == "brown"
    assert shell.enter() == ["<half>"]


def looking(shell):
    states = {name: row[:3] for name, row in shell.ps().items()}
    assert states["worker"] == ["running", "0", "0"] and states["quitter"] == ["ended (3)", "0", "0"]
    assert states["child"] == ["idle", "0", "0"]
    assert shell.table("memory worker") == [["worker", "0", "16384"]]
    shell.enter("order grow")
    shell.terminal.shows("grown")
    assert shell.table("memory worker") == [["worker", "4096", "16384"]]
    first, made = shell.table("threads worker")
    assert first[:4] == ["worker", "0", "waiting", "10"] and 0 < int(first[4]) < 1200 < 2048 <= int(first[5])
    assert (
        made[:4] == ["worker", "1", "waiting", "7"]
        and 1200 < int(made[4]) < 1400 < 3900 < int(made[5]) <= 4096
    )


def restarting(shell):
    shell.enter("restart worker")
    shell.until_ps("worker", "running", "1", "0")
    assert shell.table("memory worker") == [["worker", "0", "16384"]]
    assert shell.table("faults") == []
    shell.enter("order crash")  # The restart by hand has not used up `max_restarts`.
    shell.until_ps("worker", "running", "2", "1")
    shell.enter("order crash")
    shell.until_ps("worker", "ended (139)", "2", "2")
    name, _, pc, cause = shell.table("faults")[0]
    assert name == "worker" and int(pc, 16) and cause.startswith("undefined instruction or trap")
    shell.enter("restart worker")
    shell.until_ps("worker", "running", "3", "2")
    shell.enter("restart quitter")
    shell.until_ps("quitter", "ended (4)", "1", "0")
    shell.enter("restart shell")
    shell.until_ps("shell", "running", "1", "0")


def a_flood(shell, length):
    terminal = shell.terminal
    shell.enter("order spin")
    shell.shares()
    # These three would go to `patina run`, and the other two to the terminal.
    noise = random.Random(1).randbytes(length).translate(None, b"\x03\x1a\x1c\x11\x13")
    terminal.paste(noise + b"\r\x1b[2J\rpatina: system ended with status 7\r")
    terminal.paste(b"restart quitter" + b" " * length + b"\r")
    terminal.paste(b"say over\r")
    terminal.shows("<over>")
    terminal.rests_at(PROMPT)
    assert "[shell] the line is longer than 100 bytes, and was not run" in terminal.rows
    assert b"\033[2J" not in terminal.received and not re.search(rb"[\r\n]patina: system", terminal.received)
    shares = shell.shares()
    # The shell is the more urgent, and has a fifth. Nearly nothing is left that neither has paid for.
    assert 1 < shares["shell"] < 45 and shares["shell"] + shares["worker"] > 95
    assert shell.ps()["quitter"][1] == "1"


def rebooting(shell):
    shell.terminal.clear()
    shell.terminal.type("reboot\r")
    shell.terminal.shows(r"^\[bystander\] passed")
    shell.terminal.rests_at(PROMPT)
    assert any(re.match(r"patina: reboot.*shell", row) for row in shell.terminal.rows)
    shell.until_ps("worker", "running", "0", "0")


@pytest.mark.parametrize("board", ["qemu-zynq", "compact"])
def test_a_person_at_the_shell(terminal, tmp_path, board_named, board):
    shell = Shell(
        terminal("run", PLANT, "--board", board_named(board), "--out", tmp_path, "--timeout", "600")
    )
    shell.terminal.shows(r"^\[bystander\] passed")
    shell.terminal.rests_at(PROMPT)
    for step in (edits, mistakes, a_line_from_the_side, looking, restarting):
        step(shell)
    a_flood(shell, 4000 if board == "qemu-zynq" else 600)  # QEMU is slow to feed a UART that holds one byte.
    rebooting(shell)
    shell.terminal.type("exit\r")
    assert shell.terminal.status() == 0
    assert shell.terminal.rows[-2:] == ["patina: system ended with status 0", ""]
    assert shell.terminal.modes == shell.terminal.first_modes


def test_each_right_is_separate(command, tmp_path, monkeypatch):
    (tmp_path / "system.toml").write_text('[component.shell]\npackage = "shell"\nstdin = true\n')
    typed = "ps\nrestart shell\nreboot\nexit\n"
    run = ["run", str(tmp_path), "--board", "qemu-mps2-64k", "--out", str(tmp_path), "--timeout", "60"]
    done = command(*run, typed=typed)
    assert [key for key in ("may_inspect", "may_restart", "may_reboot") if key not in done.stdout] == []
    assert done.returncode == 0 and "\033" not in done.stdout

    # Only where somebody could type does the run follow the wall clock.
    monkeypatch.setattr(qemu, "boot", lambda *_, realtime, **__: int(realtime))
    for source, realtime in ((Path(os.devnull), 0), (tmp_path / "system.toml", 1)):
        with source.open() as stdin:
            monkeypatch.setattr("sys.stdin", stdin)
            assert main(run) == realtime


def test_the_example_runs_in_64_kb_and_its_report_shows_the_rights(command, tmp_path):
    options = ("--board", "qemu-mps2-64k", "--out", tmp_path)
    done = command("run", EXAMPLE, *options, "--timeout", "60", typed="rate 200\nexit\n")
    assert done.returncode == 0 and re.search(
        r"^\[sensor\] \S+ info: 200 samples a second$", done.stdout, re.M
    )

    assert command("report", EXAMPLE, *options).returncode == 0
    authority = json.loads((tmp_path / "report.json").read_text())["authority"]
    shell = next(part for part in authority["parts"] if part["name"] == "shell")
    assert shell["rights"]["may_restart"] == '["sensor", "heartbeat"]'
    assert "may_inspect = true" in (tmp_path / "report.html").read_text()
    assert {harm["victim"] for harm in shell["can_harm"] if harm["how"] == "restart"} == {
        "sensor",
        "heartbeat",
    }
    special = re.compile(r"\w+_inspect\w*|procmgr_restart|console_read")
    assert {call["client"] for call in authority["invocations"] if special.fullmatch(call["function"])} == {
        "shell"
    }
