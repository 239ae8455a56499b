"""The bound on a graph of calls, against a search of every path."""

from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

from patina_rtos.compose.depth import Edge, Frame, Limit, depth_from

NODES = 5
CALLS = st.lists(
    st.tuples(st.integers(0, NODES - 1), st.integers(0, 50), st.sampled_from([None, 0, 1])), max_size=3
)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(CALLS, min_size=NODES, max_size=NODES), st.tuples(st.integers(0, 3), st.integers(0, 3)))
def test_no_path_within_the_limits_is_deeper_than_the_bound(graph, limits):
    def frame(node):
        edges = [Edge(0, held, to, None if g is None else Limit(g, limits[g])) for to, held, g in graph[node]]
        return Frame(str(node), max((edge.held for edge in edges), default=0) + node, edges)

    @cache
    def search(node, left):
        deepest = frame(node).bytes
        for target, held, group in graph[node]:
            after = tuple(count - (index == group) for index, count in enumerate(left))
            if min(after) >= 0:
                deepest = max(deepest, held + search(target, after))
        return deepest

    depth = depth_from(0, frame)
    assert depth.bytes == sum(step.bytes for step in depth.path)
    if not depth.doubts:  # The search would not end if a recursion had been missed.
        assert search(0, limits) <= depth.bytes


def test_a_long_chain_of_calls():
    depth = depth_from(3000, lambda node: Frame("f", 8, [Edge(0, 8, node - 1)] * bool(node)))
    assert (depth.bytes, depth.doubts) == (8 * 3001, ())
