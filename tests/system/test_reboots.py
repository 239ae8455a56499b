"""What the boots after a reset print. The scenarios check what their components learn."""

import re
from pathlib import Path

HERE = Path(__file__).parent


def test_the_chips_watchdog_resets_a_dead_scheduler(boot, board_named):
    run = boot(HERE / "field-resets", "--board", board_named("compact"))
    boots = re.split(r"^patina: reboot \d+: ", run.output, flags=re.MULTILINE)
    assert run.status == 0
    assert boots[5].splitlines()[:2] == ["the chip's watchdog reset the system", "[app] passed"]

    # Each boot repeats the last report of the one before, even if that was not the reason.
    for before, after, culprit in zip(
        boots, boots[1:], ("sched", "vital", "spinner", "crasher"), strict=False
    ):
        [kept] = re.findall(r"before this boot:\n(.*)patina: end of the last fault", after, re.DOTALL)
        assert kept.startswith(f"patina: fault in {culprit}: ")
        assert kept in before.rpartition("end of the last fault")[2]


def test_a_reboot_loop_ends_at_the_time_out_with_its_reason(command, tmp_path):
    (tmp_path / "app.c").write_text("int main(void) { __builtin_trap(); }")
    (tmp_path / "system.toml").write_text('[component.app]\nsources = ["app.c"]\non_fault = "reboot"')
    run = command("run", tmp_path, "--timeout", 2)
    assert run.returncode == 124
    assert "patina: reboot 2: after a fault in app" in run.stdout
    assert re.search(r"timed out: .*, since reboot \d+: after a fault in app", run.stderr)
