"""What leaves a task without a bound, however little the CPU has to do."""

import re
from collections.abc import Iterator
from pathlib import Path

from patina_rtos.diagnostics import quote
from patina_rtos.model import Component, System, Task
from patina_rtos.report.conduct import Conduct
from patina_rtos.report.harm import sets_parameters

_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
_INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)', re.MULTILINE)
_NOT_ZERO = r"(?!\s*0?\s*[,;}])"
_SETS_SLICE = re.compile(
    rf"(\.|->)\s*slice\s*=(?!=){_NOT_ZERO}"
    rf"|patina_thread_params_t\b([\w\s\[\]]*=|\s*(\[\w*\]\s*)?\))[\s{{]*{{\s*[^.{{}}\s][^,}}]*,{_NOT_ZERO}"
)


def _text_with_headers(system: System, component: Component) -> Iterator[str]:
    builds = (system.common, component, *system.libraries_of(component))
    pending, seen = [source for build in builds for source in build.sources], set[Path]()
    while pending:
        if (path := pending.pop().resolve()) not in seen and path.is_file():
            seen.add(path)
            text = _COMMENT.sub("", path.read_text(encoding="utf-8", errors="replace"))
            folders = (path.parent, *(folder for build in builds for folder in build.include))
            pending += (folder / name for name in _INCLUDE.findall(text) for folder in folders)
            yield text


def _endless_wait(conduct: Conduct, task: Task) -> str | None:
    name, components, visits = task.component, conduct.components, conduct.visits[task.component]
    for server in sorted(visits & components.keys() - {name}):
        if how := conduct.comes_and_goes(components[server]):
            return f"calls {quote(server)}, which can {how}, and a call waits for as long as that takes"
    for hold in conduct.holds(task) if conduct.can_wait(task) else ():
        if hold.place in components and components[hold.place].critical_section is None:
            mutex = f"a mutex that {quote(hold.stranger.component.name)} holds in {quote(hold.place)}"
            return f"can wait for {mutex}, which states no critical_section"
    copies = (channel for channel in conduct.graph.system.channels.values() if channel.transport == "copy")
    if channel := next((c for c in copies if visits & {c.sender, c.receiver}), None):
        for other in (stranger.component.name for stranger in conduct.strangers):
            if other != name and "chanmgr" in conduct.visits[other]:
                return f"copies on {quote(channel.name)}, under a lock that {quote(other)} can hold for long"
    return None


def _hides_slices(conduct: Conduct, name: str) -> bool:
    """A slice is a number at run time, so only the source can tell. A short one can take all of the CPU."""
    return (
        all(task.slice is None for task in conduct.tasks_of[name])
        and sets_parameters(conduct.graph, name)
        and any(map(_SETS_SLICE.search, _text_with_headers(conduct.graph.system, conduct.components[name])))
    )


def endless_tasks(conduct: Conduct) -> dict[str, str]:
    """Those that can take any time at their priority, each with why: what follows its name in a sentence."""
    found = {task.name: why for task in conduct.tasks if (why := _endless_wait(conduct, task))}
    holders = [task for task in conduct.tasks if task.name in found and conduct.section_of(task)]
    while holders:
        holder = holders.pop()
        for task in filter(conduct.can_wait, conduct.tasks):
            if (
                task.name not in found
                and conduct.lock_places(task.component) & conduct.visits[holder.component]
            ):
                found[task.name] = f"can wait for task {quote(holder.name)}, which {found[holder.name]}"
                holders += [task] * bool(conduct.section_of(task))
    for name, tasks in conduct.tasks_of.items():
        if tasks and _hides_slices(conduct, name):
            why = f"may have a slice that the script does not state, since {quote(name)} sets one"
            found = {task.name: why for task in tasks} | found
    return found


def obstacle(conduct: Conduct, task: Task, rivals: list[Task], endless: dict[str, str]) -> str | None:
    if task.name in endless:
        return f"it {endless[task.name]}"
    unbounded = [
        stranger
        for stranger in conduct.strangers
        if stranger.priority >= task.priority
        and not stranger.component.budget
        and stranger.component.name != task.component
    ]
    if unbounded:
        how = unbounded[0].how
        names = ", ".join(quote(stranger.component.name) for stranger in unbounded if stranger.how == how)
        lacks = "with neither a [task] nor a budget" if how == "run" else "without a budget"
        return f"{names} can {how} at priority {task.priority} or above {lacks}"
    for rival in rivals:
        if rival.name in endless:
            return f"task {quote(rival.name)} can go first, and {endless[rival.name]}"
    return None
