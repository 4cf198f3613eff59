"""Searches along edges: a seat's longest chain of roads, and the roads that it needs to reach each corner.

A chain or a route repeats no edge, and may end at a `blocked` corner but not pass it.
"""

from functools import lru_cache

from catanbot_runtime.model.geometry import Layout, indices

NO_ROUTE = 99  # the distance to a corner that a seat cannot reach

_Exits = tuple[tuple[tuple[int, int], ...], ...]


def _longest_from(exits: _Exits, corner: int, unused: int, blocked: int) -> int:
    """How much further a chain that has reached `corner` can run."""
    longest = 0
    if not blocked >> corner & 1:
        for edge, far in exits[corner]:
            if edge & unused:
                length = 1 + _longest_from(exits, far, unused ^ edge, blocked)
                if length > longest:
                    longest = length
    return longest


def _longest_at_both_ends(exits: _Exits, head: int, tail: int, unused: int, blocked: int) -> int:
    """How much a chain can grow at its two ends together."""
    longest = _longest_from(exits, tail, unused, blocked)
    if not blocked >> head & 1:
        for edge, far in exits[head]:
            if edge & unused:
                longest = max(longest, 1 + _longest_at_both_ends(exits, far, tail, unused ^ edge, blocked))
    return longest


def longest_through(layout: Layout, edge: int, roads: int, blocked: int) -> int:
    head, tail = layout.edge_ends[edge]
    others = roads & ~(1 << edge)
    # The tail is searched again for every step of the head, so the head should be the loose end.
    if layout.corner_edges_mask[head] & others:
        head, tail = tail, head
    return 1 + _longest_at_both_ends(layout.exits, head, tail, others, blocked)


def longest_chain(layout: Layout, roads: int, blocked: int) -> int:
    longest = 0
    for edge in indices(roads):
        longest = max(longest, longest_through(layout, edge, roads, blocked))
        roads ^= 1 << edge  # every chain through it has been seen
    return longest


@lru_cache(maxsize=256)
def road_distances(
    layout: Layout, buildings: tuple[int, ...], road_ends: tuple[int, ...], empty_edges: int
) -> tuple[bytes, ...]:
    """For each seat and each corner, the fewest roads that the seat must add to reach the corner."""
    occupied = sum(buildings)
    pieces = zip(buildings, road_ends, strict=True)
    return tuple([_distances_from(layout.exits, own | ends, empty_edges, occupied ^ own) for own, ends in pieces])


def _distances_from(exits: _Exits, starts: int, empty_edges: int, blocked: int) -> bytes:
    distances, queue = bytearray([NO_ROUTE]) * len(exits), list(indices(starts))
    for corner in queue:
        distances[corner] = 0
    for corner in queue:  # it grows as the search goes, breadth first
        if not blocked >> corner & 1:
            for edge, far in exits[corner]:
                if distances[far] == NO_ROUTE and edge & empty_edges:
                    distances[far] = distances[corner] + 1
                    queue.append(far)
    return bytes(distances)
