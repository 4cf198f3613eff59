"""What chance can make of a move, for a caller that searches a game and chooses the outcomes itself."""

from collections import Counter

from catanbot_runtime.arguments import as_int
from catanbot_runtime.errors import IllegalMove
from catanbot_runtime.model import moves
from catanbot_runtime.model.cards import DEV_CARDS, RESOURCES, Cards, DevCards
from catanbot_runtime.model.turn_state import dice_of
from catanbot_runtime.rules.chance import ChosenChance, dice_left
from catanbot_runtime.rules.state import State

ChanceOutcome = int | str | None  # a dice total, the name of a card, or None for a move without chance


def outcomes_of(state: State, move: moves.Option) -> dict[ChanceOutcome, float]:
    ways: Counter[ChanceOutcome]
    match move:
        case moves.Roll():
            ways = Counter(sorted(map(sum, _rolls(state))))
        case moves.BuyCard():
            ways = Counter(DevCards(state.deck))
        case moves.Robber(victim=int(victim)):
            ways = Counter(Cards(state.hands[victim]))
        case _:
            ways = Counter([None])
    return {outcome: count / ways.total() for outcome, count in ways.items()}


def chosen_chance(state: State, move: moves.Option, outcome: object) -> ChosenChance:
    """A roll takes the two dice as well as a total. Raises `IllegalMove` if the outcome cannot happen."""
    possible = outcomes_of(state, move)
    if isinstance(move, moves.Roll):
        wanted = tuple(map(as_int, outcome)) if isinstance(outcome, tuple | list) else as_int(outcome)
        for dice in _rolls(state):
            if wanted in (dice, sum(dice)):
                return ChosenChance(dice=dice)
    elif isinstance(outcome, str) and outcome in possible:
        return ChosenChance(card=(DEV_CARDS if isinstance(move, moves.BuyCard) else RESOURCES).index(outcome))
    listed = "it has no chance in it" if None in possible else f"it can have {', '.join(map(repr, possible))}"
    raise IllegalMove(f"'{move}' cannot have the outcome {outcome!r} here: {listed}")


def _rolls(state: State) -> list[tuple[int, int]]:
    return list(map(dice_of, dice_left(state.turn_state.dice_drawn)))
