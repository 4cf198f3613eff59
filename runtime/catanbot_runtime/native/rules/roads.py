"""A seat's longest chain of roads, and its routes. Each may end at a `blocked` corner, but not pass it."""

from catanbot_runtime.model.roads import NO_ROUTE
from catanbot_runtime.native.memory import Bits, bit, has, indices
from catanbot_runtime.native.model import BoardState, Frame, Layout, Routes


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


def roads_to(frame: Frame, board_state: BoardState, seat: int, corner: int) -> int:
    """Compiled bots call this. `NOBODY` has no corner to start from, and so no route."""
    routes, own = frame.routes[seat], board_state.buildings[seat]
    starts, blocked, empty_edges = (
        own | board_state.road_ends[seat],
        board_state.occupied ^ own,
        board_state.empty_edges,
    )
    if routes.starts ^ starts | routes.blocked ^ blocked | routes.empty_edges ^ empty_edges or not routes.is_found:
        routes.starts, routes.blocked, routes.empty_edges, routes.is_found = starts, blocked, empty_edges, True
        _find_distances(board_state.board.layout, routes)
    return routes.distances[corner]


def _find_distances(layout: Layout, routes: Routes) -> None:
    distance, frontier, unreached = 0, routes.starts, layout.corners_mask & ~routes.starts
    while frontier:
        corners, frontier = frontier, frontier ^ frontier
        for corner in indices(corners):
            routes.distances[corner] = distance
            if has(routes.blocked, corner):
                continue
            if not layout.corner_edges_mask[corner] & ~routes.empty_edges:  # most corners have no road
                frontier |= layout.corner_neighbours_mask[corner]
                continue
            for edge in indices(layout.corner_edges_mask[corner] & routes.empty_edges):
                frontier |= layout.edge_ends_mask[edge]
        frontier &= unreached
        distance, unreached = distance + 1, unreached & ~frontier
    for corner in indices(unreached):
        routes.distances[corner] = NO_ROUTE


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
