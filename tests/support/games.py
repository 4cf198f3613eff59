"""Seeded games to look into, and situations arranged by hand."""

from itertools import pairwise

from msgspec.structs import replace

from catanbot.players.random_player import RandomPlayer
from catanbot_runtime.game.game import Game
from catanbot_runtime.model import moves
from catanbot_runtime.model.board import make_board, shuffled_board
from catanbot_runtime.model.cards import DEV_CARDS, NO_RESOURCE, RESOURCE_INDEX, Cards, DevCards
from catanbot_runtime.model.geometry import LARGE, STANDARD
from catanbot_runtime.model.ruleset import Ruleset
from catanbot_runtime.rules.chance import SeededChance
from catanbot_runtime.rules.counting import uncounted
from catanbot_runtime.rules.state import State


def decisions(game, player):
    """Has one player take every seat to the end. Yields the view of the seat to act before each move."""
    while not game.over:
        view = game.view(game.to_act)
        yield view
        game.apply(view.seat, player.choose(view))


def played_out(game, *players):
    """Plays to the end, with the players taking the seats in order, round and round."""
    while not game.over:
        seat = game.to_act
        game.apply(seat, players[seat % len(players)].choose(game.view(seat)))
    return game


def random_game(seats, seed, **settings):
    return played_out(Game(seats, seed, **settings), RandomPlayer(seed))


#  The standard island's corners, round the hexes of KNOWN_BOARD:
#
#                  0         1         2
#             3         4         5         6
#               ore 10    wool 2   lumber 9
#             7         8         9        10
#       11        12        13        14        15
#          grain 12   brick 6   wool 4   brick 10
#       16        17        18        19        20
#  21        22        23        24        25        26
#     grain 9  lumber 11  desert   lumber 3    ore 8
#  27        28        29        30        31        32
#       33        34        35        36        37
#          lumber 8    ore 3    grain 4    wool 5
#       38        39        40        41        42
#            43        44        45        46
#               brick 5   grain 6   wool 11
#            47        48        49        50
#                 51        52        53
_TILES = "ore wool lumber grain brick wool brick grain lumber desert lumber ore lumber ore grain wool brick grain wool"
_NUMBERS = (10, 2, 9, 12, 6, 4, 10, 9, 11, 0, 3, 8, 8, 3, 4, 5, 5, 6, 11)
_HARBOURS = {
    (0, 3): "any",
    (1, 5): "grain",
    (10, 15): "ore",
    (26, 32): "any",
    (42, 46): "wool",
    (49, 52): "any",
    (47, 51): "any",
    (33, 38): "brick",
    (11, 16): "lumber",
}
KNOWN_BOARD = make_board(
    STANDARD,
    tuple(RESOURCE_INDEX.get(name, NO_RESOURCE) for name in _TILES.split()),
    _NUMBERS,
    tuple(_HARBOURS),
    tuple(RESOURCE_INDEX.get(name, NO_RESOURCE) for name in _HARBOURS.values()),
)

# Lines of corners that zigzag across the standard island without meeting.
TOP = (3, 0, 4, 1, 5, 2, 6, 10, 15)
UPPER = (21, 16, 22, 17, 23, 18, 24, 19, 25, 20, 26)
LOWER = (27, 33, 28, 34, 29, 35, 30, 36, 31, 37, 32)
BOTTOM = (43, 47, 51, 48, 52, 49, 53, 50, 46)


def edge(first, second, layout=STANDARD):
    return layout.edge_ends.index(tuple(sorted((first, second))))


def road(first, second, layout=STANDARD):
    return moves.Road(edge(first, second, layout))


def cards(**counts):
    return Cards.of(counts)


class _LoadedDice(SeededChance):
    """Rolls the given totals, and then twos."""

    def __init__(self, totals):
        super().__init__(0)
        self._totals = iter(totals)

    def roll(self, turn, drawn):
        total = next(self._totals, 2)
        return total // 2, total - total // 2


class Table:
    """A game, played by naming its moves and read in plain values."""

    def __init__(self, game):
        self.game = game

    @classmethod
    def arranged(
        cls,
        seats=4,
        *,
        settlements=(),
        cities=(),
        roads=(),
        knights=(),
        hands=(),
        devs=(),
        deck=None,
        robber=None,
        current=0,
        rolled=True,
        dice=(),
        **rules,
    ):
        """The first turn, on KNOWN_BOARD if the seats fit it. Pieces and cards are given by seat.

        A seat's roads are a list of paths through corners. Roads and knights are earned in the order given, which
        settles tied awards. What no seat holds is in the bank and, unless `deck` is given, in the deck. No seat has
        counted cards.
        """
        board = KNOWN_BOARD if seats <= 4 else shuffled_board(LARGE, 0)
        state = State.opening(Ruleset(seats, **rules), board, _LoadedDice(dice))
        state.board_state = _laid_out(state.board_state, dict(settlements), dict(cities), dict(roads), dict(knights))
        for seat, counts in dict(hands).items():
            state.hands[seat] = Cards.of(counts).packed
        for seat, counts in dict(devs).items():
            state.devs[seat] = DevCards.of(counts).packed
        state.bank -= sum(state.hands)
        state.unknown = [uncounted(state.hands, viewer) for viewer in range(seats)]
        state.deck -= sum(state.devs) + sum(state.board_state.played)
        if deck is not None:
            state.deck = DevCards.of(deck).packed
        if robber is not None:
            state.robber = robber
        state.counters = replace(state.counters, turn=1, current=current, rolled=rolled)
        state.turn_state = replace(state.turn_state, phase="turn", to_act=current)
        return cls(Game._from_state(state))

    @property
    def view(self):
        return self.game.view(self.game.to_act)

    @property
    def posed(self):
        """Who is asked, and what kind of decision."""
        return self.game.to_act, self.view.decision.kind

    @property
    def options(self):
        return list(self.view.decision.options)

    @property
    def move_names(self):
        """The kinds of move on offer, in order."""
        return list(dict.fromkeys(option.move for option in self.options))

    def options_of(self, kind):
        return [option for option in self.options if isinstance(option, kind)]

    def play(self, *played):
        for move in played:
            self.game.apply(self.game.to_act, self.options.index(move))
        return self

    def pass_to(self, seat):
        """Rolls and ends turns until the next turn of `seat` begins."""
        self.play(moves.EndTurn())
        while self.posed != (seat, "turn"):
            self.play(moves.Roll() if moves.Roll() in self.options else moves.EndTurn())
        return self

    def hand(self, seat):
        return Cards(self.game.view(seat).position.hand)

    def dev(self, seat):
        return DevCards(self.game.view(seat).position.dev)

    @property
    def bank(self):
        return Cards(self.view.position.bank)

    @property
    def counters(self):
        return self.view.position.counters

    @property
    def board_state(self):
        return self.view.position.board_state


def _laid_out(board_state, settlements, cities, roads, knights):
    for seat, corners in (*settlements.items(), *cities.items()):
        for corner in corners:
            board_state = board_state.with_settlement(seat, corner)
    for seat, corners in cities.items():
        for corner in corners:
            board_state = board_state.with_city(seat, corner)
    for seat, paths in roads.items():
        for path in paths:
            for ends in pairwise(path):
                board_state = board_state.with_road(seat, edge(*ends, board_state.board.layout))
    for seat, count in knights.items():
        for _ in range(count):
            board_state = board_state.with_played(seat, DEV_CARDS.index("knight"))
    return board_state


ROAD = {"lumber": 1, "brick": 1}
SETTLEMENT = {"lumber": 1, "brick": 1, "wool": 1, "grain": 1}
CITY = {"grain": 2, "ore": 3}
DEV_CARD = {"wool": 1, "grain": 1, "ore": 1}
