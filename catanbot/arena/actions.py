"""Catanatron's actions as our options."""

from collections.abc import Iterable, Sequence

from catanbot.arena import catanatron_compat
from catanbot.arena.board_mapping import BoardMapping
from catanbot_runtime.model import moves
from catanbot_runtime.model.cards import RESOURCES, Cards
from catanbot_runtime.model.packing import UNIT

_OUR_NAMES = dict(zip(catanatron_compat.RESOURCES, RESOURCES, strict=True))
_ONE = dict(zip(catanatron_compat.RESOURCES, UNIT, strict=True))


def option_for(
    action: catanatron_compat.PeerAction, mapping: BoardMapping, colours: Sequence[catanatron_compat.Colour]
) -> moves.Option | None:
    """None for an action that no option of ours stands for."""
    value = action.value
    match action.action_type.name:
        case "ROLL":
            return moves.Roll()
        case "END_TURN":
            return moves.EndTurn()
        case "BUILD_ROAD":
            return moves.Road(mapping.edge(value))
        case "BUILD_SETTLEMENT":
            return moves.Settlement(mapping.corners[value])
        case "BUILD_CITY":
            return moves.City(mapping.corners[value])
        case "BUY_DEVELOPMENT_CARD":
            return moves.BuyCard()
        case "PLAY_KNIGHT_CARD":
            return moves.Knight()
        case "PLAY_ROAD_BUILDING":
            return moves.RoadBuilding()
        case "PLAY_YEAR_OF_PLENTY":
            return moves.YearOfPlenty(_cards(value))
        case "PLAY_MONOPOLY":
            return moves.Monopoly(_OUR_NAMES[value])
        case "MARITIME_TRADE":
            return moves.BankTrade(_cards(value[:-1]), _cards(value[-1:]))
        case "DISCARD_RESOURCE":
            return moves.Discard(_OUR_NAMES[value])
        case "MOVE_ROBBER":
            cube, victim = value[:2]
            return moves.Robber(mapping.hexes[cube], None if victim is None else colours.index(victim))
    return None


def _cards(names: Iterable[str | None]) -> Cards:
    """A trade at a harbour's rate pads what it gives with None."""
    return Cards(sum(_ONE[name] for name in names if name is not None))
