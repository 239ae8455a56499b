"""Draws a system of hostile neighbours, and task sets to run in it. Its C sources are in sets/.

A [task] changes nothing in an image, so one build and one boot serve several sets.
"""

import itertools
import random
from dataclasses import dataclass, field

US, MS = 10**3, 10**6
FIRST_EPISODE = 500 * MS
QUIET = 20 * MS  # this and the next are as in sets/episodes.h
MUTEXES = 12
PAUSE = 5 * MS  # between episodes
#: What a job runs beside its spinning, in instructions: its calls, and its reading of the clock.
JOB_EXTRA, HOLD_EXTRA, TIMER_EXTRA = 250, 250, 1200
#: From one holder's release to the next's, so that each has taken its mutex.
STAGGER = 2500
LONGEST_HOLD = 15 * US
BATCH_BUDGET, BATCH_PERIOD = 50 * US, 500 * US
TOP = 40  # the priority of the most urgent task, but for the batch
ABOVE_ALL, MIDDLE, BATCH = TOP + 10, TOP - 3, TOP + 11
PERIODS = (MS, 2 * MS, 4 * MS, 10 * MS, 20 * MS)
#: With these a job is as short as a budget or a critical section, and overheads weigh most.
FAST_PERIODS = (100 * US, 250 * US, 400 * US, MS, 2500 * US)
NEIGHBOURS = ("spinner", "sleeper", "crowd", "chain", "crasher", "driver", "locker", "started")
POLICIES = ("fixed-priority", "edf", "fixed-priority", "edf", "fixed-priority", "edf", "policy.c")


@dataclass
class Task:
    name: str
    component: str
    period: int
    deadline: int
    spin: int
    hold: int = 0
    holds: int = 0
    mutex: int = 0
    uses_fpu: bool = False
    uses_timer: bool = False
    slice: int = 0
    priority: int = 0
    number: int = 0
    lead: int = 0  # how long before each episode it is released
    offsets: list[int] = field(default_factory=list)

    @property
    def work(self):
        return self.spin + self.holds * self.hold

    @property
    def pieces(self):
        """After each, it waits for whoever has run out of budget under a mutex."""
        return 1 + self.spin // (100 * US) * bool(self.holds)

    def table(self):
        calls = self.holds and self.holds + MUTEXES + 2 * self.pieces
        times = {
            "period": self.period,
            "deadline": self.deadline,
            "wcet": self.work + JOB_EXTRA + calls * HOLD_EXTRA + self.uses_timer * TIMER_EXTRA,
            "critical_section": self.holds and self.hold + HOLD_EXTRA,
            "slice": self.slice,
        }
        text = f'[task.{self.name}]\ncomponent = "{self.component}"\npriority = {self.priority}\n'
        return text + "".join(f'{key} = "{time}ns"\n' for key, time in times.items())

    def initialiser(self):
        params = f"{{.priority = {self.priority}, .slice = {self.slice}, .deadline = {self.deadline}}}"
        fields = (
            self.period,
            self.spin,
            self.pieces,
            self.mutex,
            self.hold,
            self.holds,
            self.uses_fpu,
            self.uses_timer,
        )
        numbers = ", ".join(str(int(number)) for number in fields)
        return f"{{{self.number}, {params}, {numbers}, (const int32_t[]){{{str(self.offsets)[1:-1]}}}}}"


def is_fast(set_number):
    return set_number % 5 == 0


def busy_time(tasks, priority):
    """Roughly how long the tasks of this priority and above stay busy beside their neighbours."""
    window, needed = 0, 1
    while window < min(needed, 19 * MS):
        window = needed
        work = sum(task.work * -(-window // task.period) for task in tasks if task.priority >= priority)
        needed = 300 * US + work * 3 // 2
    return min(window, 19 * MS)


def budget_keys(budget, period):
    return f'budget = "{budget}ns"\nperiod = "{period}ns"\n'


class System:
    def __init__(self, seed, has_mpu, set_count):
        self.dice = dice = random.Random(seed)
        self.policy, self.buzzer = POLICIES[seed % len(POLICIES)], "timer0" if has_mpu else "uart1"
        # Each kind comes round in turn, with up to two others.
        self.neighbours = sorted(
            {NEIGHBOURS[seed % len(NEIGHBOURS)], *dice.sample(NEIGHBOURS, dice.randint(0, 2))}
        )
        self.homes = ["c0", "c1", "c2"]
        self.with_timers = dice.choice([None, "c1"])
        self.with_preemption_lock = dice.choice([None, None, "c0", "c2"])
        self.has_batch, self.has_tight_budget = seed % 10 in (1, 6), seed % 10 == 4
        self.episodes, self.sets, self.ranges = [], [], []
        for number in range(set_count):
            self.sets.append(self._draw_set(number))
            self._add_episodes(self.sets[-1])
        self.tasks = list(itertools.chain(*self.sets))
        for number, task in enumerate(self.tasks):
            task.number = number
        self.script = self._draw_script()

    def _draw_set(self, number):
        dice = self.dice
        count, load = dice.randint(3, 10), dice.uniform(0.3, 0.65)
        shares = [dice.uniform(0.2, 1) for _ in range(count)]
        periods = FAST_PERIODS if is_fast(number) else PERIODS
        has_slices, tasks = dice.random() < 0.3, []
        for index, share in enumerate(shares):
            period = dice.choice(periods) + dice.choice([0, 0, 7130])
            home = self.homes[index % len(self.homes)]
            work = int(period * load * share / sum(shares))
            task = Task(f"s{number}t{index}", home, period, dice.choice([period, period * 3 // 4]), work)
            if dice.random() < 0.5:
                task.holds, task.mutex = 1, index
                task.hold = min(work // 2, LONGEST_HOLD)
                task.spin -= task.holds * task.hold
            task.uses_fpu = dice.random() < 0.3
            task.uses_timer = home == self.with_timers and dice.random() < 0.7
            task.slice = dice.choice([0, 20 * US, 200 * US]) * has_slices
            tasks.append(task)
        deadlines = sorted({task.deadline for task in tasks})
        alike = 4 if self.policy == "edf" else dice.choice([1, 1, 2])
        for task in tasks:
            task.priority = TOP - 2 * (deadlines.index(task.deadline) // alike)
        return tasks + self._batch(number) if self.has_batch else tasks

    def _batch(self, number):
        """One task spends several budgets under a mutex. The other starts the period at the worst time."""
        spender = Task(
            f"s{number}spender", "batch", 20 * MS, 20 * MS, 0, 10 * US, holds=120, mutex=MUTEXES - 2
        )
        starter = Task(f"s{number}starter", "batch", 20 * MS, 20 * MS, US)
        spender.priority = starter.priority = BATCH
        starter.lead = BATCH_PERIOD - BATCH_BUDGET
        return [spender, starter]

    def _add_episodes(self, tasks):
        first = len(self.episodes)
        start = self.episodes[-1][1] + 3 * QUIET if self.episodes else FIRST_EPISODE
        urgent = [task for task in tasks if task.priority > MIDDLE and task.component != "batch"]
        work_at_top = sum(task.work + 4 * US for task in urgent)
        if any(task.holds for task in urgent):
            work_at_top += sum(task.hold for task in tasks if task.priority <= MIDDLE)
        by_priority = sorted(
            (task for task in tasks if task.component != "batch"), key=lambda task: task.priority
        )
        harassed = (by_priority[0], by_priority[len(by_priority) // 2], by_priority[-1])
        for target in tasks:
            length = busy_time([task for task in tasks if task.component != "batch"], target.priority)
            # By deadline a job fares worst when it is due just after another.
            gaps = {task.deadline - target.deadline for task in tasks if task.priority == target.priority}
            delays = sorted(gap for gap in gaps if gap == 0 or (self.policy == "edf" and 0 < gap < length))
            for delay, is_plain in [(0, False)] * (target in harassed) + [(delay, True) for delay in delays]:
                self._aim(tasks, target, delay)
                self.episodes.append((start, start + length, work_at_top, int(is_plain)))
                start += length + max(task.period for task in tasks) + PAUSE
        self.ranges.append((first, len(self.episodes) - first))

    def _aim(self, tasks, target, delay):
        """Those that would give way come first and take a mutex each. Then all others come at once."""

        def urgency(task):
            return task.priority, -task.deadline * (self.policy == "edf")

        due = (target.priority, -(delay + target.deadline) * (self.policy == "edf"))
        holders = sorted((task for task in tasks if task.holds and urgency(task) < due), key=urgency)
        for task in tasks:
            if task.lead:
                task.offsets.append(-task.lead)
            elif task is target:
                task.offsets.append(delay % task.period + 100)
            else:
                task.offsets.append((holders.index(task) - len(holders)) * STAGGER if task in holders else 0)

    def _neighbours(self):
        """From the most urgent down, so that each knows what is ahead of it."""
        dice, ahead = self.dice, 2 * BATCH_BUDGET * self.has_batch
        priorities = sorted(
            (dice.choice([ABOVE_ALL, ABOVE_ALL, TOP, MIDDLE, 2]) for _ in self.neighbours), reverse=True
        )
        for index, kind in enumerate(dice.sample(self.neighbours, len(self.neighbours))):
            period = dice.choice([200 * US, 500 * US])
            budget = max(int(dice.uniform(0.03, 0.08) * period), 10 * US)
            priority = priorities[index] - index * (priorities[index] == ABOVE_ALL)
            yield self._neighbour(kind, priority, budget, period, ahead)
            ahead += 2 * budget

    def _neighbour(self, kind, priority, budget, period, ahead):
        dice = self.dice
        defines = {"PRIORITY": priority, "BUDGET": budget, "PERIOD": period, "AHEAD": ahead, "TOP": TOP}
        defines |= {"KNACK": dice.randint(1, 12), "HOLD": LONGEST_HOLD}
        defines["THREADS"] = threads = dice.choice([4, 24]) if kind == "crowd" else 7
        keys = f"defines = {{ {', '.join(f'{key} = {value}' for key, value in defines.items())} }}\n"
        text = f'[component.{kind}]\nsources = ["{kind}.c", "episodes.c"]\npriority = {priority}\n{keys}'
        if priority > 2 or kind in ("crowd", "locker") or dice.random() < 0.5:
            text += budget_keys(budget, period)
        starter = f'[component.starter]\nsources = ["starter.c", "episodes.c"]\npriority = 1\n{keys}'
        return text + {
            "crowd": f'limits = {{ threads = {threads + 1} }}\nstack = "2K"\n',
            "crasher": 'on_fault = "restart"\nrestart_delay = "20us"\n',
            "driver": f'devices = ["{self.buzzer}"]\n',
            "locker": 'uses = ["store"]\n',
            "started": f'provides = ["started.h"]\n{starter}starts = ["started"]\n',
        }.get(kind, "")

    def _draw_script(self):
        ample = budget_keys(90 * MS, 100 * MS)
        budgets = {
            "c0": budget_keys(800 * US, MS) if self.has_tight_budget else self.dice.choice(["", ample]),
            "batch": budget_keys(BATCH_BUDGET, BATCH_PERIOD),
        }
        script = f'[system]\nscheduler = "{self.policy}"\nexit_with = "scribe"\n'
        homes = self.homes + ["batch"] * self.has_batch
        script += f'[region.results]\nwrite = {homes}\nread = ["scribe"]\nsize = "4K"\n'
        script += '[component.scribe]\nsources = ["scribe.c", "episodes.c"]\npriority = 1\n'
        script += '[component.store]\nsources = ["store.c"]\nprovides = ["store.h"]\nstack = "2K"\n'
        script += f'critical_section = "{LONGEST_HOLD + HOLD_EXTRA}ns"\n'
        for home in homes:
            features = ["WITH_TIMERS = 1"] * (home == self.with_timers)
            features += ["WITH_PREEMPTION_LOCK = 1"] * (home == self.with_preemption_lock)
            script += (
                f'[component.{home}]\nsources = ["tasks.c", "{home}.c"]\nuses = ["store"]\npriority = 1\n'
            )
            script += f'max_priority = {BATCH}\nlimits = {{ threads = 5 }}\nstack = "4K"\n'
            script += f"defines = {{ {', '.join(features)} }}\n{budgets.get(home, '')}"
        return script + "".join(self._neighbours())

    def files(self):
        episodes = ", ".join(f"{{{str(episode)[1:-1]}}}" for episode in self.episodes)
        common = f'#include "episodes.h"\nconst struct episode episodes[] = {{{episodes}}};\n'
        common += f"const uint32_t episode_count = {len(self.episodes)}, set_count = {len(self.sets)};\n"
        common += f"const uint32_t task_count = {len(self.tasks)};\n"
        files = {"system.toml": self.script, "episodes.c": common}
        for home in {task.component for task in self.tasks}:
            rows = []
            for tasks, (first, count) in zip(self.sets, self.ranges, strict=True):
                own = [task.initialiser() for task in tasks if task.component == home]
                rows.append(f"{{{first}, {count}, (const struct task[]){{{', '.join(own)}}}, {len(own)}}}")
            files[f"{home}.c"] = common + "const struct set sets[] = {\n" + ",\n".join(rows) + "};\n"
        for number, tasks in enumerate(self.sets):
            files[f"set{number}.toml"] = self.script + "".join(task.table() for task in tasks)
        return files
