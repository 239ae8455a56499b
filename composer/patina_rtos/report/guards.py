"""The work of the guards, which go before every task: watchdogs, servers' grace, and slots' trials.

Each call that a guard makes to the kernel or the scheduler counts as a whole step with interrupts off.
"""

from collections.abc import Iterator

from patina_rtos.abi import numbers
from patina_rtos.compose.runtime_plan import application_locks
from patina_rtos.model import Task
from patina_rtos.report.busy_window import ONCE, Load
from patina_rtos.report.conduct import Conduct
from patina_rtos.report.overheads import Overheads

_WATCHDOGS, _GRACE, _CHIP = "components' watchdogs", "servers' grace", "feeding the chip's watchdog"
_LONGEST_CHAIN = numbers("components/procmgr/hangs/grace.c")["LONGEST_CHAIN"]
_LOCKS_AT_A_TIME = numbers("components/sched/control.c")["LOCKS_AT_A_TIME"]
_CALLS_TO_END_A_RUN, _CALLS_FOR_A_LOOK = 10, 9
_TRIALS = "the trials of updates"
#: In instructions. Checking a signature takes several times as many.
_SHORTEST_UPDATE = 500_000


class Guards:
    def __init__(self, conduct: Conduct, overheads: Overheads) -> None:
        self.conduct, self.graph, self.step = conduct, conduct.graph, overheads.step
        is_metered = any(c.budget for c in conduct.components.values()) or any(t.slice for t in conduct.tasks)
        preemption = overheads.release + overheads.suspend + overheads.refill + overheads.bars
        self.wake = preemption + overheads.idle_alarm * is_metered + 2 * self.step
        self.meal = self.wake + overheads.lock + 2 * self.step
        self.ending = overheads.lock + _CALLS_TO_END_A_RUN * self.step
        self.trial = 2 * self.wake + self.ending  # The system's thread wakes as it begins, and at its end.
        self.shortest_update = _SHORTEST_UPDATE * overheads.instruction
        self.lock_holder = overheads.manager
        self.watchdogs = {name: c.watchdog for name, c in conduct.components.items() if c.watchdog}
        #: Those whose threads can come to owe a server their departure, while the tasks go on.
        self.leavers = [name for name in conduct.components if self._can_leave(name)]

    def _can_leave(self, name: str) -> bool:
        is_stranger = any(stranger.component.name == name for stranger in self.conduct.strangers)
        return bool(self.graph.graced_servers(name)) and (is_stranger or self.graph.can(name, "kill_threads"))

    def _threads(self, name: str) -> int:
        return len(self.graph.threads_in(name))

    def _review(self) -> int:
        """The sentry wakes, and looks at each thread that has to leave."""

        def calls(name: str) -> int:
            chain = 2 * _LONGEST_CHAIN * bool(self.conduct.places_that_can_hold(name))
            return _CALLS_FOR_A_LOOK + len(self.graph.graced_servers(name)) + chain

        return self.wake + self.step * sum(self._threads(name) * calls(name) for name in self.leavers)

    def _waiters(self) -> int:
        return sum(self._threads(name) for name in self.leavers if self.conduct.places_that_can_hold(name))

    def once(self, period: int) -> Iterator[Load]:
        """What any component can have set going. For more, it has to run again."""
        if self.graph.guards:
            yield Load(
                _WATCHDOGS if self.watchdogs else _GRACE if self.leavers else _CHIP, self.lock_holder, period
            )
        if slots := len(self.graph.system.slots):
            yield Load(_TRIALS, slots * self.trial + self.lock_holder, period)
        # Its warden wakes for the last feed but one, and then for the miss.
        yield Load(_WATCHDOGS, len(self.watchdogs) * (2 * self.wake + self.ending), period)
        if not self.leavers:
            return
        servers = {server for name in self.leavers for server in self.graph.graced_servers(name)}
        cancelling = sum(application_locks(self.graph, server) // _LOCKS_AT_A_TIME + 1 for server in servers)
        enrolling = sum(3 * self._threads(name) for name in {*self.leavers, *servers})
        # Besides what is under way, each miss and each overstay alerts it, and each wait can run out.
        reviews = 1 + len(self.watchdogs.keys() & set(self.leavers)) + len(servers) + self._waiters()
        work = reviews * self._review() + len(servers) * self.ending + (cancelling + enrolling) * self.step
        yield Load(_GRACE, work, period)

    def for_a_job(self, task: Task) -> int:
        """It may kill threads, or hold a lock that one which has to leave is waiting for."""
        name, places = task.component, self.conduct.places_that_can_hold
        shares = any(places(name) & places(other) for other in self.leavers)
        kills = self._threads(name) * (name in self.leavers and self.graph.can(name, "kill_threads"))
        return (self._waiters() * shares + 3 * kills) * self._review()

    def of_watchdog(self, name: str) -> Load:
        """A feed puts the due time off, so the warden wakes at most twice in any span of that length."""
        watchdog = self.watchdogs.get(name)
        return Load(_WATCHDOGS, 2 * self.wake * bool(watchdog), watchdog or ONCE)

    def periodic(self, priority: int, capped: set[str], lends: bool) -> Iterator[Load]:
        """`capped` are counted by their budgets, which pay for their wardens."""
        if chip := self.graph.system.watchdog:
            yield Load(_CHIP, self.meal, chip // 2, is_paid_for=True)
        updaters = {name for name, component in self.conduct.components.items() if component.updates}
        updating = (name for name, visits in self.conduct.visits.items() if visits & updaters)
        if any(self.graph.ceiling(name) >= priority or lends for name in updating):
            yield Load(_TRIALS, self.trial, self.shortest_update)
        for name in self.watchdogs:
            feeders = {other for other, visits in self.conduct.visits.items() if name in visits}
            is_fed_meanwhile = any(self.graph.ceiling(feeder) >= priority for feeder in feeders)
            if (lends and feeders != {name}) or (
                is_fed_meanwhile and not (feeders == {name} and name in capped)
            ):
                yield self.of_watchdog(name)
