"""Balanced designs: lists of tables, in which players are only numbers.

Over a whole design, every player sits equally often. The tables are ordered so that any prefix is nearly balanced too,
both in who meets whom and in who sits next to whom.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from math import comb, factorial
from operator import add

from catanbot_runtime.rng import Shuffler

Table = tuple[int, ...]

_MOST_GROUPS_LISTED = 500  # ordering them takes quadratic time
_TABLES = 1000  # enough for a design to be balanced, and few enough to work out in a moment


def groups(players: int, size: int) -> list[Table]:
    """Chooses who plays together: every possible group if there are few enough, or else a sample."""
    if size == 2:
        return list(_pairs(players))
    if size > 2 and comb(players, size) > _MOST_GROUPS_LISTED:
        return list(_sampled_groups(players, size))
    return list(_every_group(players, size)) if size > 2 else list(combinations(range(players), size))


def seatings(player_groups: Sequence[Table]) -> list[Table]:
    """Chooses who sits where, by repeating the groups in a different order round the table each time."""
    seats = len(player_groups[0])
    if seats == 2:
        return list(player_groups)  # there is no choice, and there may be very many
    # The first keeps its place, since a rotation turns the table anyway.
    orders = [(0, *others) for others in permutations(range(1, seats))]
    passes = max(1, min(factorial(seats - 1), _TABLES // len(player_groups)))
    followed: Counter[tuple[int, int]] = Counter()
    unused = [orders.copy() for _ in player_groups]
    tables = []
    for _ in range(passes):
        for group, its_orders in zip(player_groups, unused, strict=True):
            choices = [tuple(group[place] for place in order) for order in its_orders]
            table = min(choices, key=lambda choice: sum(followed[pair] for pair in _neighbours(choice)))
            del its_orders[choices.index(table)]
            followed.update(_neighbours(table))
            tables.append(table)
    return tables


def _neighbours(table: Table) -> Iterator[tuple[int, int]]:
    """Each player with the one that moves after it."""
    return zip(table, table[1:] + table[:1], strict=True)


def _pairs(players: int) -> Iterator[Table]:
    """The circle method: rounds in which everyone plays once, or has a bye."""
    circle = players - 1 + players % 2
    for turn in range(circle):
        if circle < players:
            yield turn, circle
        for distance in range(1, circle // 2 + 1):
            yield (turn + distance) % circle, (turn - distance) % circle


def _every_group(players: int, size: int) -> Iterator[Table]:
    """Orders all the groups greedily: by how little their members have played, and then have met."""
    waiting = {group: list(combinations(group, 2)) for group in combinations(range(players), size)}
    played = [0] * players
    met = dict.fromkeys(combinations(range(players), 2), 0)

    def priority(group: Table) -> tuple[int, int]:
        return sum(map(played.__getitem__, group)), sum(map(met.__getitem__, waiting[group]))

    while waiting:
        group = min(waiting, key=priority)
        for player in group:
            played[player] += 1
        for pair in waiting.pop(group):
            met[pair] += 1
        yield group


def _sampled_groups(players: int, size: int) -> Iterator[Table]:
    """Nobody plays again until all have played, and a seat goes to whoever has met those already seated least."""
    met = [[0] * players for _ in range(players)]
    shuffler = Shuffler(0, "design")  # breaking ties by number instead would keep players in cliques
    waiting: list[int] = []
    for _ in range(players * max(1, _TABLES // players)):
        group: list[int] = []
        meetings = [0] * players
        while len(group) < size:
            waiting = waiting or shuffler.shuffled(range(players))
            player = min((player for player in waiting if player not in group), key=meetings.__getitem__)
            waiting.remove(player)
            group.append(player)
            meetings = list(map(add, meetings, met[player]))
        for one, other in permutations(group, 2):
            met[one][other] += 1
        yield tuple(group)
