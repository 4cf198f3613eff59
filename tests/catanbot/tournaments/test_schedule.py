from collections import Counter
from itertools import combinations, permutations
from math import comb, factorial

import pytest

from catanbot.tournaments.schedule import Schedule, rotations_for


def tables(players, seats, count, field=False):
    schedule = Schedule(players, seats, seed=3, field=field)
    return [schedule.fixture(index).players for index in range(count)]


def spread(counts, keys):
    values = [counts[key] for key in keys]
    return max(values) - min(values)


def meetings(played):
    return Counter(pair for table in played for pair in combinations(sorted(table), 2))


def neighbours(played):
    return Counter((table[seat - 1], table[seat]) for table in played for seat in range(len(table)))


def worst_spread_of_seats(played, players):
    """Over every prefix."""
    seats, worst = Counter(), 0
    for table in played:
        seats.update(table)
        worst = max(worst, spread(seats, players))
    return worst


@pytest.mark.parametrize(("players", "seats"), [(2, 2), (5, 2), (8, 2), (41, 2), (7, 3), (4, 4), (9, 4), (8, 6)])
def test_a_round_robin_has_every_group_once_before_any_twice(players, seats):
    played = tables(players, seats, comb(players, seats))
    assert sorted(tuple(sorted(table)) for table in played) == list(combinations(range(players), seats))


@pytest.mark.parametrize(("players", "seats"), [(3, 3), (4, 4), (6, 4), (6, 6)])
def test_a_small_round_robin_goes_through_every_order_round_the_table(players, seats):
    played = tables(players, seats, comb(players, seats) * factorial(seats - 1))
    games = {table[first:] + table[:first] for table in played for first in range(seats)}
    assert games == set(permutations(range(players), seats))


@pytest.mark.slow
@pytest.mark.parametrize("seats", range(2, 7))
@pytest.mark.parametrize("players", [2, 3, 4, 5, 7, 10, 13, 50])
def test_wherever_it_stops_everyone_has_sat_about_equally_often(players, seats):
    played = tables(players, seats, 1200)
    assert {len(table) for table in played} == {seats}
    assert {len(set(table)) for table in played} == {min(players, seats)}
    assert worst_spread_of_seats(played, range(players)) <= 2


@pytest.mark.parametrize(("players", "seats", "count"), [(6, 4, 50), (12, 4, 100), (20, 4, 300), (40, 6, 500)])
@pytest.mark.slow
def test_meetings_and_neighbours_are_balanced(players, seats, count):
    played = tables(players, seats, count)
    assert spread(meetings(played), combinations(range(players), 2)) <= 5
    assert spread(neighbours(played), permutations(range(players), 2)) <= 4


def test_among_hundreds_all_play_before_any_plays_again_and_pairs_seldom_repeat():
    played = tables(300, 4, 900)
    assert worst_spread_of_seats(played, range(300)) == 1
    assert len(meetings(played)) > 0.98 * 900 * comb(4, 2)


@pytest.mark.parametrize(("players", "seats"), [(2, 2), (2, 4), (3, 4), (4, 4), (9, 2), (9, 3), (30, 4), (4, 6)])
def test_against_a_field_the_first_player_has_one_seat_at_every_table(players, seats):
    played = tables(players, seats, 200, field=True)
    assert {(len(table), table.count(0)) for table in played} == {(seats, 1)}
    assert worst_spread_of_seats(played, range(1, players)) <= 2


def test_a_fixture_depends_on_its_index_and_the_seed_alone():
    schedule, indexes = Schedule(9, 4, seed=1), [10**9, 0, 77, 5000]
    fixtures = [schedule.fixture(index) for index in indexes]
    assert [Schedule(9, 4, seed=1).fixture(index) for index in reversed(indexes)] == fixtures[::-1]
    others = [Schedule(9, 4, seed=-1).fixture(index) for index in indexes]
    assert len({fixture.seed for fixture in fixtures + others}) == 8
    assert [fixture.players for fixture in fixtures] != [fixture.players for fixture in others]


def test_games_are_rounded_up_to_whole_rotations():
    assert [rotations_for(games, 4) for games in (1, 4, 5, 8)] == [1, 1, 2, 2]
