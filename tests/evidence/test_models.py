"""Spin searches every state of each model, and must find a fault once any guard is taken out."""

import re
import subprocess
from pathlib import Path

MODELS = Path(__file__).parent / "models"
LOST, TWO_OWNERS = "no_lost_wake_up", "holders<2"

SHORT = ["mutex THREADS=2 ROUNDS=2 MISHAPS", "ring DEPTH=2 MESSAGES=4"]
FULL = [
    "mutex THREADS=2 ROUNDS=4 MISHAPS",
    "mutex THREADS=3 ROUNDS=1 MISHAPS",
    "ring DEPTH=1 MESSAGES=6",
    "ring DEPTH=2 MESSAGES=7",
    "ring DEPTH=3 MESSAGES=8",
]
BROKEN = {
    "mutex WITHOUT_EPOCH": LOST,
    "ring WITHOUT_LISTENING_FIRST": LOST,
    "mutex WITHOUT_LAST_ATTEMPT": LOST,
    "mutex WITHOUT_MORE_WAITERS": LOST,
    "mutex WITHOUT_OWN_MARK THREADS=2 ROUNDS=3": LOST,
    "mutex WITHOUT_PASSING_ON MISHAPS": LOST,
    "mutex WITHOUT_COMPARE MISHAPS": TWO_OWNERS,
    "ring WITHOUT_EPOCH": LOST,
    "ring WITHOUT_PUBLISHING_FIRST": LOST,
    "ring WITHOUT_READING_CLOSED_FIRST": "received==5",
}
BROKEN_IN_SHORT_RUN = 2


def search(variant, folder):
    """Gives the assertion that failed, or None, and the number of states."""
    model, *macros = variant.split()

    def run(*command):
        return subprocess.run(
            command, cwd=folder, check=True, capture_output=True, text=True, timeout=600
        ).stdout

    run("spin", *(f"-D{macro}" for macro in macros), "-a", MODELS / f"{model}.pml")
    # Partial-order reduction does not hold with `provided`. The models judge their end states themselves.
    run("gcc", "-w", "-DSAFETY", "-DNOREDUCE", "pan.c", "-o", "pan")
    report = run("./pan", "-E")
    failed = re.search(r"assertion violated \(?(.+?)\)? \(at depth", report)
    assert failed or ("errors: 0" in report and not re.search("too small|not completed", report)), report
    return failed and failed[1], int(re.search(r"(\d+) states, stored", report)[1])


def test_models_hold(full, tmp_path):
    for variant in FULL if full else SHORT:
        failed, states = search(variant, tmp_path)
        print(f"{variant}: {states} states")
        assert failed is None, variant


def test_models_fail_without_a_guard(full, tmp_path):
    for variant in list(BROKEN)[: None if full else BROKEN_IN_SHORT_RUN]:
        failed, _ = search(variant, tmp_path)
        print(f"{variant}: violates {failed}")
        assert failed == BROKEN[variant], variant
