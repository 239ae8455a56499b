"""A sealed component behaves as it did without the seal."""

from pathlib import Path

from .scenarios import check


def test_every_fault_is_still_one(boot, board_named):
    script = Path(__file__).parent / "fault-kinds/system.toml"

    run = boot(script, "--board", board_named("compact"), "--set=component.crasher.sealed=true")

    check(script, run.status, run.lines)
    assert "patina:   crasher: at a place that its seal hides" in run.lines
    assert "overwritten" not in run.output
