"""Rotations with a known truth, made without playing Catan."""

from statistics import fmean

from catanbot.stats.gain import rate_of
from catanbot.stats.outcomes import GameOutcome, Rotation, SeatOutcome
from catanbot.stats.score import Score
from catanbot.stats.sequential import SequentialTest
from catanbot.stats.summarise import summarise

_SEATS = [SeatOutcome(player, 7, 2, 1, 6, 3, 4, 5, 1, 2, 50, 1000, 0) for player in range(1000)]


def rotation(table, winners, index=0):
    """`winners` has a place in `table` for each game, or None for an unfinished one."""
    games = []
    for shift, winner in enumerate(winners):
        seats = tuple(_SEATS[player] for player in (*table[shift:], *table[:shift]))
        games.append(GameOutcome(seats, None if winner is None else (winner - shift) % len(table), 60))
    return Rotation(index, tuple(games))


def winners(generator, strengths, luck):
    """Each place wins each game in proportion to its strength, whatever `luck` is.

    With odds `luck`, the board picks one winner for the whole rotation. With odds `-luck`, luck cancels instead: the
    places share the games out as nearly by strength as whole games allow.
    """
    places, seats = range(len(strengths)), len(strengths)
    if generator.random() >= abs(luck):
        return generator.choices(places, strengths, k=seats)
    if luck > 0:
        return generator.choices(places, strengths) * seats
    start, total = generator.random(), sum(strengths)
    edges = [sum(strengths[: place + 1]) / total for place in places]
    return [sum(edge < (start + game) / seats for edge in edges[:-1]) for game in range(seats)]


def tournament(generator, strengths, seats, rotations, luck=0.0):
    """Tables drawn at random from the players."""
    for index in range(rotations):
        table = generator.sample(range(len(strengths)), seats)
        yield rotation(table, winners(generator, [strengths[player] for player in table], luck), index)


def labels(count):
    return [f"bot{player}" for player in range(count)]


def rate_coverage(generator, strengths, rotations, luck, trials):
    """How often the first place's interval holds its true win rate."""
    truth, covered = strengths[0] / sum(strengths), 0
    for _ in range(trials):
        rate = rate_of([Score(winners(generator, strengths, luck).count(0), len(strengths)) for _ in range(rotations)])
        covered += rate.low <= truth <= rate.high
    return covered / trials


def rating_coverage(generator, players, seats, rotations, luck, trials):
    """The same for every rating of the largest group. Strengths are drawn afresh, with a deviation of 100 points."""
    covered = []
    for _ in range(trials):
        truths = [generator.gauss(0, 100) for _ in range(players)]
        played = tournament(generator, [10 ** (truth / 400) for truth in truths], seats, rotations, luck)
        rated = [s for s in summarise(labels(players), played).players if s.rating and s.rating.group == 0]
        zero = fmean(truths[standing.player] for standing in rated if standing.rating.sets_zero)
        for standing in rated:
            truth, low, high = truths[standing.player] - zero, standing.rating.low, standing.rating.high
            covered.append((low is None or low <= truth) and (high is None or truth <= high))
    return fmean(covered)


def sequential_trial(generator, edge, seats, luck, cap, error_rate=0.05):
    """The test after it has stopped, and its games, for a side with half the seats and a win rate `edge` above par."""
    own = seats // 2
    par = own / seats
    strengths = [(par + edge) / own] * own + [(1 - par - edge) / (seats - own)] * (seats - own)
    test, games = SequentialTest(par, seats, error_rate), 0
    while games < cap and test.verdict() == "undecided":
        test.add(Score(sum(place < own for place in winners(generator, strengths, luck)), seats))
        games += seats
    return test, games
