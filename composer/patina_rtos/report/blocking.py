"""How long threads that would give way can keep a task waiting, on the priority that it lends them."""

from functools import cache

from patina_rtos.model import Task
from patina_rtos.report.conduct import Conduct, Hold
from patina_rtos.report.overheads import Overheads


class Blocking:
    def __init__(self, conduct: Conduct, overheads: Overheads) -> None:
        self.conduct, self.overheads, self.tasks = conduct, overheads, conduct.tasks
        self.waiters = [task for task in self.tasks if conduct.can_wait(task)]
        self._sections = {task.name: conduct.section_of(task) for task in self.tasks}
        self._holds = {task.name: set(conduct.holds(task)) for task in self.waiters}
        self.has_strangers = any(self._holds.values())
        self._holds_against = cache(self._find_holds_against)
        self.left_by = cache(self._find_left_by)

    def _wait(self, component: str) -> int:
        """What one wait costs, for a lock that a thread of this component wants or holds."""
        is_held_back = self.conduct.meets_preemption_lock(component)
        return max(self.overheads.lock, self.overheads.held_back * is_held_back)

    def waits_for_a_job(self, task: Task) -> int:
        """Each wait comes of a release: the waiter's, or that of a holder which is then preempted."""
        holds = bool(self._sections[task.name]) or task.name in self.conduct.sharing_timers
        waits = holds or self.conduct.meets_preemption_lock(task.component)
        return (holds + waits) * self._wait(task.component)

    def section(self, task: Task) -> int:
        in_timermgr = self.overheads.release * (task.name in self.conduct.sharing_timers)
        longest = max(self._sections[task.name], in_timermgr)
        return longest and longest + self._wait(task.component)

    def _hold_time(self, hold: Hold) -> int:
        server = self.conduct.components.get(hold.place)
        time = (server.critical_section or 0) if server else self.overheads.manager
        return hold.at_once * (time + self._wait(hold.stranger.component.name))

    def _find_holds_against(self, priority: int) -> set[Hold]:
        """A less urgent task passes its own waits on to those that wait for it."""
        waiters = (task for task in self.waiters if task.priority >= priority or self._sections[task.name])
        return set().union(*(self._holds[task.name] for task in waiters))

    def lends(self, priority: int) -> bool:
        return any(task.priority >= priority for task in self.waiters)

    def from_below(self, priority: int) -> int:
        """Each less urgent thread can finish one critical section. A manager's lock has one holder."""
        if not self.lends(priority):
            return 0
        by_place: dict[str, list[int]] = {}
        for hold in self._holds_against(priority):
            by_place.setdefault(hold.place, []).append(self._hold_time(hold))
        is_server = self.conduct.components.__contains__
        strangers = sum(sum(times) if is_server(place) else max(times) for place, times in by_place.items())
        return strangers + sum(self.section(task) for task in self.tasks if task.priority < priority)

    def _find_left_by(self, component: str, priority: int) -> int:
        """What it can leave for others to finish, in each period of its budget."""
        if not self.lends(priority):
            return 0
        tasks = (task for task in self.conduct.tasks_of[component] if task.priority >= priority)
        holds = (hold for hold in self._holds_against(priority) if hold.stranger.component.name == component)
        return sum(map(self.section, tasks)) + sum(
            self._hold_time(hold) * self._times(hold) for hold in holds
        )

    def _times(self, hold: Hold) -> int:
        """With budget to spare, one thread can still leave a mutex held: it demotes another that holds it."""
        stranger = hold.stranger
        if stranger.threads == 1 or self.conduct.tasks_of[stranger.component.name]:
            return 1
        return 1 + (stranger.component.budget or 0) // self.overheads.shortest_by_device
