"""All the calls that an application can make: the direct ones, the libraries', and those that are stated."""

from dataclasses import replace
from typing import NamedTuple, cast

from patina_rtos.compose.callgraph import Call, Function
from patina_rtos.compose.depth import INDIRECT, Depth, Doubt, Edge, Frame, Limit, depth_from
from patina_rtos.compose.placement import Placement
from patina_rtos.report.pointers import THREAD_BEGIN, Pointers
from patina_rtos.report.sources import Sources
from patina_rtos.report.statements import Statement, Statements
from patina_rtos.report.streams import NOTHING_KNOWN, Given, Streams

#: Each recurses only into the smaller part of its array, and not at all for fewer than seven elements.
_SORTS = ("qsort", "qsort_r", "__bsd_qsort_r")
_FEWEST_PARTITIONED = 7


class _Node(NamedTuple):
    address: int
    given: Given = NOTHING_KNOWN


class _Group(NamedTuple):
    """Each copy that the compiler made of a function may be under way as often as the function."""

    statement: Statement
    address: int


class Calls:
    def __init__(self, plan: Placement, name: str, sources: Sources) -> None:
        system, linked = plan.layout.graph.system, plan.linked[name]
        self._spare = plan.layout.exception_bytes
        self._sources, self._functions = sources, sources.functions
        self.pointers = Pointers(linked, sources)
        self.statements = Statements(system, name, sources)
        self._streams = Streams(linked, sources, self.pointers.taken)
        self._halvings = (system.board.ram_size // _FEWEST_PARTITIONED).bit_length()

    def deepest(self, root: int, thread_entry: int | None) -> tuple[Depth, list[Statement]]:
        """Also gives the statements that it rests on."""
        used: set[Statement] = set()
        depth = depth_from(_Node(root), lambda node: self._frame(node, thread_entry, used))
        used.update(cast(_Group, group).statement for group in depth.limits)
        return depth, [statement for statement in self.statements.all if statement in used]

    def remedy(self, doubt: Doubt) -> str | None:
        """The statement that would settle it, if any can."""
        if doubt.recurses_to is not None:
            return self.statements.wanted_bound(doubt.site, cast(_Node, doubt.recurses_to).address)
        return self.statements.wanted_targets(doubt.site) if doubt.cause == INDIRECT else None

    def _frame(self, node: _Node, thread_entry: int | None, used: set[Statement]) -> Frame[_Node]:
        function, edges = self._functions[node.address], []
        doubts = [Doubt(function.name, function.doubt, function.address)] if function.doubt else []
        for call in function.calls:
            targets = self._targets(function, node.given, call, thread_entry, used)
            if targets is None:
                doubts.append(Doubt(function.name, INDIRECT, call.site))
            for target, given in sorted((targets or {}).items(), key=lambda item: item[0]):
                edges.append(
                    Edge(call.site, call.held, _Node(target, given), self._limit(function, call, target))
                )
        frame = Frame(function.name, function.frame + max(function.overreach - self._spare, 0), edges, doubts)
        is_sort = function.name in _SORTS and self._sources.origin(node.address).in_picolibc
        return self._unrolled(frame, node) if is_sort else frame

    def _targets(
        self, caller: Function, given: Given, call: Call, thread_entry: int | None, used: set[Statement]
    ) -> dict[int, Given] | None:
        if call.target is not None:
            only_on_main = caller.name == THREAD_BEGIN and self._functions[call.target].name in (
                "main",
                "exit",
            )
            found = set() if thread_entry and only_on_main else {call.target}
        elif (
            self._streams.calls_streams(caller.address)
            and (known := self._streams.targets(caller, given)) is not None
        ):
            return known
        elif (ours := self.pointers.targets(caller, thread_entry)) is not None:
            return dict.fromkeys(ours, NOTHING_KNOWN)
        elif stated := self.statements.targets(call.site):
            used.update(statement for statement, _ in stated)
            found = set().union(*(addresses for _, addresses in stated))
        else:
            return None
        return {target: self._streams.passed(caller, given, call, target) for target in found}

    def _limit(self, caller: Function, call: Call, target: int) -> Limit | None:
        if not (bound := self.statements.bound(call.site)):
            return None
        origin, statement, count = bound
        # The last call that is allowed makes no other. A part that was split off is no new call.
        begins_anew = self._sources.origin(target) == origin and ".part." not in self._functions[target].name
        return Limit(_Group(statement, caller.address), count - begins_anew)

    def _unrolled(self, frame: Frame[_Node], node: _Node) -> Frame[_Node]:
        """As one frame, for an array that fills the board's RAM, unless the script states a bound."""
        own = [edge for edge in frame.edges if edge.target.address == node.address and not edge.limit]
        more = self._halvings * max((edge.held for edge in own), default=0)
        edges = [replace(edge, held=edge.held + more) for edge in frame.edges if edge not in own]
        return replace(frame, bytes=frame.bytes + more, edges=edges)
