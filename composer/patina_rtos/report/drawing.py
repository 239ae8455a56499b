"""Places the graph of applications in columns, so that arrows run from left to right where they can."""

from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean

from patina_rtos.report.authority import Authority, Link

_LETTER, _PADDING, _HEIGHT, _LANE = 8, 24, 30, 4
_COLUMN_GAP, _ROW_GAP, _MARGIN, _PAGE_WIDTH = 84, 14, 12, 1000
_SWEEPS = 6


@dataclass(eq=False)
class Node:
    name: str
    kind: str  # application, region or device; a "bend" carries an arrow across a column
    column: int = 0
    x: float = 0
    y: float = 0  # of its middle
    width: float = 0
    before: list["Node"] = field(default_factory=list)
    after: list["Node"] = field(default_factory=list)

    @property
    def height(self) -> int:
        return _LANE if self.kind == "bend" else _HEIGHT


@dataclass(frozen=True)
class Arrow:
    link: Link
    path: str


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    nodes: list[Node]
    arrows: list[Arrow]


def _leads_to(start: Node, goal: Node) -> bool:
    seen, pending = {start}, [start]
    while pending:
        fresh = set(pending.pop().after) - seen
        seen |= fresh
        pending += fresh
    return goal in seen


def _assign_columns(ends: list[tuple[Node, Node]]) -> None:
    """An edge that would close a cycle is laid the other way round."""
    order: TopologicalSorter[Node] = TopologicalSorter()
    for source, target in ends:
        left, right = (target, source) if _leads_to(target, source) else (source, target)
        left.after.append(right)
        right.before.append(left)
        order.add(right, left)
    nodes = list(order.static_order())
    for node in nodes:
        node.column = max((other.column + 1 for other in node.before), default=0)
    for node in reversed(nodes):
        if len(node.after) > len(node.before):
            node.column = min(other.column for other in node.after) - 1
    for node in nodes:
        node.before, node.after = [], []


def _route(source: Node, target: Node) -> list[Node]:
    left, right = sorted((source, target), key=lambda node: node.column)
    route = [left, *(Node("", "bend", column) for column in range(left.column + 1, right.column)), right]
    for first, second in pairwise(route):
        first.after.append(second)
        second.before.append(first)
    return route


def _settle(column: list[Node], wishes: dict[Node, float]) -> None:
    """Each goes as near to its wish as its neighbours in the column allow."""
    column.sort(key=wishes.__getitem__)
    free = float("-inf")
    for node in column:
        node.y = max(wishes[node], free + node.height / 2)
        free = node.y + node.height / 2 + _ROW_GAP
    excess = fmean(node.y - wishes[node] for node in column)
    for node in column:
        node.y -= excess


def _place(nodes: list[Node], top: float) -> None:
    columns = [
        [node for node in nodes if node.column == index] for index in sorted({n.column for n in nodes})
    ]
    left = _MARGIN
    for column in columns:
        width = max(len(node.name) for node in column) * _LETTER + _PADDING
        for node in column:
            node.x, node.width = left, width
        left += width + _COLUMN_GAP
        _settle(column, dict.fromkeys(column, 0))
    for sweep in range(_SWEEPS):
        for column in columns if sweep % 2 else columns[::-1]:
            near = {
                node: (node.before if sweep % 2 else node.after) or node.before + node.after
                for node in column
            }
            _settle(column, {node: fmean(other.y for other in near[node]) for node in column})
    shift = top - min(node.y - node.height / 2 for node in nodes)
    for node in nodes:
        node.y += shift


def _port(node: Node, other: Node, routes: list[list[Node]], route: list[Node]) -> float:
    """Arrows fan out along a box's side, in the order of where they lead."""
    side = 1 if other.column > node.column else -2
    sharing = [r for r in routes if r[0 if side == 1 else -1] is node]
    sharing.sort(key=lambda r: r[side].y)
    index = next(index for index, r in enumerate(sharing) if r is route)
    return node.y + (_HEIGHT - 4) * ((index + 1) / (len(sharing) + 1) - 0.5)


def _path(route: list[Node], routes: list[list[Node]], *, backwards: bool) -> str:
    first, *bends, last = route
    points = [(first.x + first.width, _port(first, last, routes, route))]
    points += [(x, bend.y) for bend in bends for x in (bend.x, bend.x + bend.width)]
    points.append((last.x, _port(last, first, routes, route)))
    if backwards:
        points.reverse()
    curves = (
        f"C{(x + to_x) / 2:.0f} {y:.0f} {(x + to_x) / 2:.0f} {to_y:.0f} {to_x:.0f} {to_y:.0f}"
        for (x, y), (to_x, to_y) in pairwise(points)
    )
    return f"M{points[0][0]:.0f} {points[0][1]:.0f}{''.join(curves)}"


def _bottom(nodes: list[Node]) -> float:
    return max((node.y + node.height / 2 + _ROW_GAP for node in nodes), default=_MARGIN)


def draw(authority: Authority) -> Drawing:
    boxes = {
        (p.name, "application"): Node(p.name, "application")
        for p in authority.parts
        if p.kind == "application"
    }

    def box(name: str, kind: str | None) -> Node:
        return boxes.setdefault((name, kind or "application"), Node(name, kind or "application"))

    every = [
        (
            link,
            box(link.source, {"read": "region"}.get(link.kind)),
            box(link.target, {"write": "region", "device": "device"}.get(link.kind)),
        )
        for link in authority.links
    ]
    edges = [(link, source, target) for link, source, target in every if source is not target]
    _assign_columns([(source, target) for _, source, target in edges])
    routes = [_route(source, target) for _, source, target in edges]
    placed = list(dict.fromkeys(node for route in routes for node in route))
    if placed:
        _place(placed, _MARGIN)

    x, y = _MARGIN, _bottom(placed) + _HEIGHT / 2
    for node in (node for node in boxes.values() if node not in placed):
        node.width = len(node.name) * _LETTER + _PADDING
        if x + node.width > _PAGE_WIDTH:
            x, y = _MARGIN, y + _HEIGHT + _ROW_GAP
        node.x, node.y = x, y
        x += int(node.width) + _ROW_GAP

    nodes = list(boxes.values())
    arrows = [
        Arrow(link, _path(route, routes, backwards=route[0] is not source))
        for (link, source, _), route in zip(edges, routes, strict=True)
    ]
    return Drawing(
        max(node.x + node.width for node in nodes) + _MARGIN, _bottom(nodes + placed), nodes, arrows
    )
