"""The deepest stack along a graph of calls, in which a recursion may have a bound.

Nothing here recurses, since the user's chains of calls may be of any length.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeVar

Node = TypeVar("Node", bound=Hashable)

INDIRECT = "makes an indirect call"


@dataclass(frozen=True)
class Step:
    function: str
    bytes: int  # of all its frames
    times: int = 1


class Limit(NamedTuple):
    """How many of the calls that share a `group` can be under way at once."""

    group: Hashable
    most: int


@dataclass(frozen=True)
class Edge(Generic[Node]):
    site: int
    held: int  # bytes of the caller's frame
    target: Node
    limit: Limit | None = None


class Doubt(NamedTuple):
    """Why a stack may be deeper than it seems."""

    function: str
    cause: str
    site: int
    recurses_to: Hashable | None = None

    def __str__(self) -> str:
        return "recursion: " * (self.recurses_to is not None) + f"{self.function} {self.cause}"


@dataclass(frozen=True)
class Frame(Generic[Node]):
    function: str
    bytes: int
    edges: Sequence[Edge[Node]]
    doubts: Sequence[Doubt] = ()


@dataclass(frozen=True)
class Depth:
    bytes: int
    path: tuple[Step, ...]
    doubts: tuple[Doubt, ...]
    limits: frozenset[Hashable]  # the groups that bound a recursion

    @property
    def doubt(self) -> Doubt | None:
        return self.doubts[0] if self.doubts else None


@dataclass(frozen=True)
class _Path:
    bytes: int = 0
    steps: tuple[Step, ...] = ()

    def __add__(self, other: "_Path") -> "_Path":
        steps = self.steps + other.steps
        if self.steps and other.steps and (joined := _joined(self.steps[-1], other.steps[0])):
            steps = (*self.steps[:-1], joined, *other.steps[1:])
        return _Path(self.bytes + other.bytes, steps)

    def __mul__(self, times: int) -> "_Path":
        steps = (replace(step, bytes=step.bytes * times, times=step.times * times) for step in self.steps)
        return _Path(self.bytes * times, tuple(steps) if times else ())


def _joined(one: Step, other: Step) -> Step | None:
    is_alike = one.function == other.function and one.bytes * other.times == other.bytes * one.times
    return Step(one.function, one.bytes + other.bytes, one.times + other.times) if is_alike else None


def _single(function: str, size: int) -> _Path:
    return _Path(size, (Step(function, size),))


def _longest(paths: Iterable[_Path]) -> _Path:
    return max(paths, key=lambda path: path.bytes, default=_Path())


def _callees_first(
    roots: Iterable[Node], successors: Callable[[Node], Iterable[Node]], seen: set[Node]
) -> Iterator[Node]:
    """Depth first, past those that were `seen` before."""
    for root in roots:
        walk = [] if root in seen else [(root, iter(successors(root)))]
        seen.add(root)
        while walk:
            for node in walk[-1][1]:
                if node not in seen:
                    seen.add(node)
                    walk.append((node, iter(successors(node))))
                    break
            else:
                yield walk.pop()[0]


class _Solver(Generic[Node]):
    def __init__(self, root: Node, frame_of: Callable[[Node], Frame[Node]]) -> None:
        self.frames: dict[Node, Frame[Node]] = {}  # in the order in which they were met
        self._callers: dict[Node, list[Node]] = {}
        self.deepest: dict[Node, _Path] = {}
        self.recursions: list[Doubt] = []
        self.limits: set[Hashable] = set()

        def visit(node: Node) -> Iterator[Node]:
            self.frames[node] = frame_of(node)
            for edge in self.frames[node].edges:
                self._callers.setdefault(edge.target, []).append(node)
                yield edge.target

        # Kosaraju's algorithm gives the sets of functions that can all reach each other, callers first.
        seen: set[Node] = set()
        cycles = [
            list(_callees_first([node], lambda callee: self._callers.get(callee, ()), seen))
            for node in reversed(list(_callees_first([root], visit, set())))
        ]
        for members in filter(None, reversed(cycles)):
            self._solve(members[::-1])

    def _solve(self, members: list[Node]) -> None:
        """A path among these is a run of calls without a limit, then laps, each of which begins with a
        limited call. Every lap is taken to be its group's longest, and every limit to be used up."""
        ending, onward = self._without_limited_calls(members)
        laps: dict[Hashable, list[tuple[Limit, _Path, Node]]] = {}
        for frame in (self.frames[node] for node in members):
            for edge in frame.edges:
                if edge.limit and edge.target in ending:
                    self.limits.add(edge.limit.group)
                    call = _single(frame.function, edge.held)
                    laps.setdefault(edge.limit.group, []).append((edge.limit, call, edge.target))

        full, lasts = [], []
        for calls in laps.values():
            if count := max(limit.most for limit, _, _ in calls):
                full.append((_longest(call + onward.get(to, _Path()) for _, call, to in calls), count))
                lasts.append(_longest(call + ending[to] for _, call, to in calls))
        rest = _Path()
        if full:  # The last lap ends in a leaf, and not in another limited call.
            last = max(range(len(full)), key=lambda index: lasts[index].bytes - full[index][0].bytes)
            rest = (
                sum((lap * (count - (i == last)) for i, (lap, count) in enumerate(full)), rest) + lasts[last]
            )
        for node in members:
            self.deepest[node] = _longest([ending[node], onward.get(node, _Path()) + rest])

    def _without_limited_calls(self, members: list[Node]) -> tuple[dict[Node, _Path], dict[Node, _Path]]:
        """From each: the deepest path of all, and the deepest to a function that makes a limited call."""
        inside = set(members)
        ending: dict[Node, _Path] = {}
        onward: dict[Node, _Path] = {}

        def free_callees(node: Node) -> Iterator[Node]:
            return (e.target for e in self.frames[node].edges if e.target in inside and not e.limit)

        for node in _callees_first(members, free_callees, set()):
            frame = self.frames[node]
            ends, goes_on = [_single(frame.function, frame.bytes)], []
            for edge in frame.edges:
                call = _single(frame.function, edge.held)
                if edge.target not in inside:
                    ends.append(call + self.deepest[edge.target])
                elif edge.limit:
                    goes_on.append(_Path())
                elif edge.target in ending:
                    ends.append(call + ending[edge.target])
                    goes_on += [call + onward[edge.target]] if edge.target in onward else []
                else:
                    cause = f"calls {self.frames[edge.target].function}"
                    self.recursions.append(Doubt(frame.function, cause, edge.site, edge.target))
            ending[node] = _longest(ends)
            if goes_on:
                onward[node] = _longest(goes_on)
        return ending, onward


def depth_from(root: Node, frame_of: Callable[[Node], Frame[Node]]) -> Depth:
    solver = _Solver(root, frame_of)
    doubts = [doubt for frame in solver.frames.values() for doubt in frame.doubts] + solver.recursions[::-1]
    path = solver.deepest[root]
    return Depth(path.bytes, path.steps, tuple(dict.fromkeys(doubts)), frozenset(solver.limits))
