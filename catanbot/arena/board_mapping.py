"""Maps Catanatron's hexes and nodes to our numbering, by their positions and never by their ids."""

from catanbot.arena.catanatron_compat import RESOURCES, PeerMap, PeerTile
from catanbot_runtime.model.board import make_board
from catanbot_runtime.model.cards import NO_RESOURCE
from catanbot_runtime.model.geometry import STANDARD

Cube = tuple[int, int, int]

# A hex's corners in the order that we number them: top to bottom, then left to right.
_COMPASS = ("NORTH", "NORTHWEST", "NORTHEAST", "SOUTHWEST", "SOUTHEAST", "SOUTH")


class BoardMapping:
    def __init__(self, peer_map: PeerMap) -> None:
        # The third cube coordinate is the row, and along a row the first grows eastward.
        cubes = sorted(peer_map.land_tiles, key=lambda cube: (cube[2], cube[0]))
        tiles = [peer_map.land_tiles[cube] for cube in cubes]
        self.hexes: dict[Cube, int] = dict(zip(cubes, STANDARD.hexes, strict=True))
        self.corners: dict[int, int] = {
            node: corners[_COMPASS.index(bearing.name)]
            for tile, corners in zip(tiles, STANDARD.hex_corners, strict=True)
            for bearing, node in tile.nodes.items()
        }
        ports = peer_map.ports_by_id.values()
        self.board = make_board(
            STANDARD,
            tuple(_resource(tile.resource) for tile in tiles),
            tuple(tile.number or 0 for tile in tiles),
            tuple(STANDARD.edge_ends[self.edge(_port_edge(port))] for port in ports),
            tuple(_resource(port.resource) for port in ports),
        )

    def edge(self, nodes: tuple[int, int]) -> int:
        return STANDARD.edge_between[tuple(sorted(self.corners[node] for node in nodes))]


def _resource(name: str | None) -> int:
    return NO_RESOURCE if name is None else RESOURCES.index(name)


def _port_edge(port: PeerTile) -> tuple[int, int]:
    """In Catanatron a port is a sea tile, and its harbour is on the side that the tile faces."""
    sides: dict[str, tuple[int, int]] = {side.name: nodes for side, nodes in port.edges.items()}
    return sides[port.direction.name]
