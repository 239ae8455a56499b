"""The conditions under which the suite repeats its rows, and what each may cost."""

from dataclasses import dataclass

from patina_rtos.bench.rows import OWN_SCRIPTS, RELEASES, ROWS


@dataclass(frozen=True)
class Feature:
    """Something that a real system's threads have, and those of the plain rows do not."""

    title: str
    meaning: str
    allowance: int  # the most instructions that it may add to a median


@dataclass(frozen=True)
class Crowd:
    sleepers: int
    priorities: int  # 1 is H's own

    @property
    def title(self) -> str:
        where = "at H's priority" if self.priorities == 1 else f"over {self.priorities} priorities"
        return f"{self.sleepers} sleeper{'s' * (self.sleepers > 1)} {where}"


FEATURES = {
    "budget": Feature("a budget", "Every component has a `budget` of 90%, which does not run out.", 70),
    "slice": Feature("a slice", "Every thread has a `slice`.", 50),
    "edf": Feature("EDF", 'With `scheduler = "edf"`, L and H share a priority and differ in deadline.', 110),
    "fpu": Feature("the FPU", "Each side runs a floating-point instruction whenever it gets the CPU.", 40),
    "deadline": Feature("a deadline", "Each wait has a new deadline, which does not pass.", 100),
}
CROWDS = {f"crowd_{count}": Crowd(count, 1) for count in (1, 3, 10, 100)} | {"crowd": Crowd(200, 50)}
VARIANTS = ("plain", *FEATURES, "load", *CROWDS)

#: What every crowd has beside its sleepers.
CROWD_WAITING, CROWD_READY, CROWD_TIMERS = 20, 20, 500
#: The series in which a crowd times its own wake-ups.
CROWD_SERIES = ("crowd_sleepers", "crowd_timers")

CROWD_BAR = 1.5  # median in a crowd over median alone
WAKE_UP_BAR = 1200  # for the latest wake-up by time, under load or in a crowd

_WITH_A_WAIT = ("mutex_contended", "semaphore_contended", "event_", "timer", "channel_", "interrupt", "copy_")


def allowance(feature: str, row: str) -> int:
    """Twice as much where a sample both blocks one thread and wakes it or another."""
    return FEATURES[feature].allowance * (2 if row.endswith(("_contended", "event_h2l")) else 1)


def rows_of(variant: str) -> list[str]:
    """The rows for which it means something. The small systems run plain."""
    if variant == "deadline":
        return [row for row in ROWS if row.startswith(_WITH_A_WAIT)]
    if variant in CROWDS and variant != "crowd":
        return list(RELEASES)
    return [row for row in ROWS if variant == "plain" or row not in OWN_SCRIPTS]
