"""A seat's longest chain of roads. A chain repeats no edge, and may end at a `blocked` corner but not pass it."""

from catanbot_runtime.native.memory import Bits, bit, has, indices
from catanbot_runtime.native.model import Layout


def longest_through(layout: Layout, edge: int, roads: Bits, blocked: Bits) -> int:
    head, tail, others = layout.edge_ends[edge][0], layout.edge_ends[edge][1], roads & ~bit(edge)
    if layout.corner_edges_mask[head] & others:
        head, tail = tail, head
    return 1 + _longest_at_both_ends(layout, head, tail, others, blocked)


def longest_chain(layout: Layout, roads: Bits, blocked: Bits) -> int:
    longest = 0
    for edge in indices(roads):
        longest = max(longest, longest_through(layout, edge, roads, blocked))
        roads ^= bit(edge)
    return longest


def _far_end(layout: Layout, edge: int, corner: int) -> int:
    return layout.edge_ends[edge][0] + layout.edge_ends[edge][1] - corner


def _longest_from(layout: Layout, corner: int, unused: Bits, blocked: Bits) -> int:
    longest = 0
    if not has(blocked, corner):
        for edge in indices(layout.corner_edges_mask[corner] & unused):
            far = _far_end(layout, edge, corner)
            longest = max(longest, 1 + _longest_from(layout, far, unused ^ bit(edge), blocked))
    return longest


def _longest_at_both_ends(layout: Layout, head: int, tail: int, unused: Bits, blocked: Bits) -> int:
    longest = _longest_from(layout, tail, unused, blocked)
    if not has(blocked, head):
        for edge in indices(layout.corner_edges_mask[head] & unused):
            far = _far_end(layout, edge, head)
            longest = max(longest, 1 + _longest_at_both_ends(layout, far, tail, unused ^ bit(edge), blocked))
    return longest
