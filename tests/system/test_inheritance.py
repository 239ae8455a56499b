"""Random programs of threads and mutexes run in the same order as in a model of inheritance.

No two threads ever have the same priority of their own, so the API leaves no choice of who runs.
"""

import json
import random
from collections import Counter
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest

SOURCES = Path(__file__).parent / "inheritance"
PROGRAMS, THREADS, MUTEXES, STEPS = 120, 6, 4, 19

# A step that ends is written as one of these plus its thread's number.
DONE, TIMED_OUT, DEADLOCK, NOT_OWNER = "aA0p"


def random_priority(rng, thread):
    return 1 + rng.randrange(10) * THREADS + thread


def random_script(rng, thread):
    steps, held = [("SLEEP", 0, rng.randrange(4))], []
    while len(steps) + len(held) < STEPS - 1:
        (action,) = rng.choices(
            ["LOCK", "LOCK_WITHIN", "UNLOCK", "SLEEP", "WORK", "SET_PRIORITY"], [4, 3, 4, 3, 1, 3]
        )
        free = [mutex for mutex in range(MUTEXES) if mutex not in held]
        if action.startswith("LOCK") and free:
            held.append(rng.choice(free))
            steps.append((action, held[-1], rng.randrange(6)))
        elif action == "UNLOCK" and held:
            steps.append((action, held.pop(rng.randrange(len(held))), 0))
        elif action == "SET_PRIORITY":
            target = rng.randrange(THREADS)
            steps.append((action, target, random_priority(rng, target)))
        elif action in ("SLEEP", "WORK"):
            steps.append((action, 0, rng.randint(1, 3)))
    return random_priority(rng, thread), steps + [("UNLOCK", mutex, 0) for mutex in held]


@dataclass(eq=False)
class Thread:
    number: int
    priority: int
    steps: list
    waiting: bool = False
    awaited: int | None = None  # a mutex
    deadline: float | None = None  # of the current step, once that has begun
    ticket: int = 0
    result: str | None = None  # of the current step, to be written when the thread next runs

    def wake(self):
        self.waiting, self.awaited = False, None


class Model:
    def __init__(self, program, inherits=True):
        self.threads = [Thread(i, priority, list(steps)) for i, (priority, steps) in enumerate(program)]
        self.inherits = inherits
        self.owner = {}
        self.woken = {}  # by mutex: the waiter last woken, to whom the rest lend until one finds it held
        self.now = 0
        self.tickets = count()
        self.order = ""

    def waiters(self, mutex):
        return [thread for thread in self.threads if thread.awaited == mutex]

    def blocker(self, thread):
        return self.woken.get(thread.awaited) or self.owner.get(thread.awaited)

    def urgency(self, thread):
        lenders = [other for other in self.threads if self.inherits and self.blocker(other) is thread]
        return max([thread.priority, *map(self.urgency, lenders)])

    def run(self):
        while live := [thread for thread in self.threads if thread.steps]:
            # A wait ends at its deadline only once nothing more urgent is left to run.
            able = [thread for thread in live if not thread.waiting or thread.deadline <= self.now]
            if not able:
                self.now += 1
                continue
            thread = min(able, key=lambda t: (-self.urgency(t), not t.waiting, t.deadline, t.ticket))
            if thread.waiting:
                thread.result = DONE if thread.awaited is None else TIMED_OUT
                thread.wake()
            elif thread.result:
                self.order += chr(ord(thread.result) + thread.number)
                thread.result = thread.deadline = None
                thread.steps.pop(0)
            else:
                thread.result = self.attempt(thread, *thread.steps[0])
        return self.order

    def attempt(self, thread, action, target, amount):
        if thread.deadline is None:
            thread.deadline = float("inf") if action == "LOCK" else self.now + amount
            thread.ticket = next(self.tickets)
        if action.startswith("LOCK"):
            return self.lock(thread, target)
        if action == "UNLOCK":
            return self.unlock(thread, target)
        if action == "SET_PRIORITY":
            self.threads[target].priority = amount
        elif thread.deadline > self.now:
            thread.waiting = action == "SLEEP"
            self.now += action == "WORK"
            return None
        return DONE

    def lock(self, thread, mutex):
        owner = self.owner.setdefault(mutex, thread)
        if owner is thread:
            return DONE
        self.woken.pop(mutex, None)
        chain = [owner]
        while chain[-1].awaited not in (None, mutex):
            chain.append(self.blocker(chain[-1]))
        if chain[-1] is thread:
            return DEADLOCK
        if chain[-1].awaited == mutex:
            # A cycle that closed while its waiters lent to a woken thread. Its last member tries again,
            # and so does this thread.
            max(chain, key=lambda member: member.ticket).wake()
            return None
        if thread.deadline <= self.now:
            return TIMED_OUT
        thread.waiting, thread.awaited = True, mutex
        return None

    def unlock(self, thread, mutex):
        if self.owner.get(mutex) is not thread:
            return NOT_OWNER
        if waiters := self.waiters(mutex):
            self.woken[mutex] = max(waiters, key=self.urgency)
            self.woken[mutex].wake()
        del self.owner[mutex]
        return DONE


def write_system(folder, programs):
    sizes = {"PROGRAMS": len(programs), "THREADS": THREADS, "MUTEXES": MUTEXES, "STEPS": STEPS}

    def initialiser(items):
        return "{" + ", ".join(initialiser(i) if isinstance(i, list | tuple) else str(i) for i in items) + "}"

    (folder / "programs.c").write_text(
        f'#include "programs.h"\nconst struct script programs[PROGRAMS][THREADS] = {initialiser(programs)};\n'
    )
    (folder / "system.toml").write_text(
        f"""
        [component.player]
        sources = ["programs.c", {json.dumps(str(SOURCES / "player.c"))}]
        include = [{json.dumps(str(SOURCES))}]
        defines = {{ {", ".join(f"{name} = {size}" for name, size in sizes.items())} }}
        priority = 63
        stack = "4K"
        """
    )


@pytest.mark.parametrize("seed", [1, 2])
def test_random_programs_follow_the_model(boot, tmp_path, seed):
    rng = random.Random(seed)
    programs = [[random_script(rng, thread) for thread in range(THREADS)] for _ in range(PROGRAMS)]
    expected = [Model(program).run() for program in programs]

    # The programs are worth running: most depend on inheritance, and every result turns up.
    without = [Model(program, inherits=False).run() for program in programs]
    assert sum(a != b for a, b in zip(expected, without, strict=True)) > PROGRAMS // 2
    letters = Counter("".join(expected))
    assert all(letters[result] > 10 for result in (DONE, TIMED_OUT, DEADLOCK, NOT_OWNER))

    write_system(tmp_path, programs)
    run = boot(tmp_path)
    assert run.status == 0
    for program, booted, modelled in zip(programs, run.said_by("player"), expected, strict=True):
        assert booted == modelled, program


def test_a_thread_that_overtook_a_waiter_is_told_of_its_deadlock(boot, tmp_path):
    """The scheduler learns that a mutex was taken ahead of a woken waiter only when that waiter runs."""
    lock_a, lock_b, unlock_a, unlock_b = ((action, m, 0) for action in ("LOCK", "UNLOCK") for m in (0, 1))
    program = [
        (30, [lock_a, ("SLEEP", 0, 1), unlock_a, lock_a, lock_b, unlock_b, unlock_a]),
        (20, [lock_a, unlock_a]),
        (10, [lock_b, lock_a, unlock_a, unlock_b]),
        *((priority, [("SLEEP", 0, 0)]) for priority in range(1, THREADS - 2)),
    ]
    write_system(tmp_path, [program])
    (order,) = boot(tmp_path).said_by("player")
    assert [letter for letter in order if letter.isdigit()] == [DEADLOCK]  # and so of thread 0
