import json

import pytest
from msgspec.structs import replace

import catanbot
from catanbot.players.spec import PlayerSpec
from catanbot.reviews.chances import luck_of, without_its_dice
from catanbot.reviews.plot import plot
from catanbot_runtime.game.record import Record
from tests.support.games import CITY, Table, played_out

GENERAL = PlayerSpec.parse("general")
QUICK = {"seed": 1, "playouts": 128, "workers": 1}


def short_game(seats=2, seed=3):
    game = catanbot.Game(seats, seed, target=5, max_offers=0)
    return played_out(game, catanbot.player("novice"), catanbot.player("general"))


@pytest.fixture(scope="module")
def record():
    return short_game().record(["$\\nope$ <b>", "general"])


@pytest.fixture(scope="module")
def review(record):
    return catanbot.review("general", record, **QUICK)


def test_the_chances_run_from_the_first_move_to_the_result(record, review):
    moments = review.moments
    assert [moment.turn for moment in moments[:-1]] == [0, 0, 0, 0, *range(1, moments[-1].turn + 1)]
    assert (moments[0].ply, moments[-1].ply) == (0, record.result.plies)
    assert moments[-1].chances[record.result.winner] == 1
    assert [sum(moment.chances) for moment in moments] == pytest.approx([1] * len(moments))


def test_mistakes_come_first_by_size_and_are_moves_of_the_record(record, review):
    losses = [mistake.loss.value for mistake in review.mistakes]
    assert losses
    assert losses == sorted(losses, reverse=True)
    assert review.verdicts[: len(losses)] == review.mistakes
    for verdict in review.verdicts:
        assert (verdict.seat, verdict.move) == (record.events[verdict.ply].seat, record.events[verdict.ply].move)
        assert verdict.alternative in record.replay(verdict.ply).view(verdict.seat).decision.options
    assert sum(seat.cost.value for seat in review.seats) == pytest.approx(sum(losses))


def test_it_repeats_with_any_workers_and_reports_progress(record, review):
    calls = []
    again = catanbot.review("general", record, **QUICK | {"workers": 2}, progress=lambda *call: calls.append(call))
    assert again == review
    assert calls == [(done, len(calls) - 1) for done in range(len(calls))]


def test_one_seat_gets_the_same_verdicts_alone(record, review):
    alone = catanbot.review("general", record, seat=0, **QUICK)
    assert alone.verdicts == tuple(verdict for verdict in review.verdicts if verdict.seat == 0)
    assert (alone.seats[1].cost, alone.seats[1].decisions) == (None, 0)


def test_a_secret_changes_the_chances_but_not_the_verdicts_of_a_seat_that_cannot_see_it():
    game = played_out(catanbot.Game(2, 2, target=7), catanbot.player("novice"), catanbot.player("general"))
    drawn = next(event for event in game.record().events if event.seat == 1 and event.move.move == "buy_card")
    later = game.record().replay(drawn.ply + 1, seed=1)
    other_card = "knight" if drawn.outcome == "victory_point" else "victory_point"
    while later.ply < drawn.ply + 40:  # seat 1 keeps its card, and seat 0 plays badly
        view = later.view(later.to_act)
        passive = [index for index, each in enumerate(view.decision.options) if each.move in ("roll", "end_turn")]
        later.apply(view.seat, passive[0] if passive else 0)
    one = later.record()
    events = tuple(replace(event, outcome=other_card) if event.ply == drawn.ply else event for event in one.events)
    other = replace(one, events=events).replay().record()
    first, second = (catanbot.review("general", each, seat=0, **QUICK) for each in (one, other))
    assert any(verdict.ply > drawn.ply for verdict in first.verdicts)
    assert first.verdicts == second.verdicts
    assert first.moments != second.moments


def test_a_roll_is_lucky_for_the_seat_that_it_pays():
    pieces, hands = {0: [12, 30], 1: [19, 39]}, {0: {"grain": 2, "ore": 2}, 1: CITY}
    lucks = {}
    for total in 10, 11:  # a 10 pays seat 0 the ore for its winning city
        game = Table.arranged(2, settlements=pieces, hands=hands, target=3, rolled=False, dice=[total]).game
        before = without_its_dice(game.copy())
        game.apply(0, 0)
        lucks[total] = luck_of(GENERAL, before, 0, without_its_dice(game), 1, 256)
    assert lucks[10][0] > 0.7 > 0 > lucks[11][0]
    assert lucks[10][1] == pytest.approx(-lucks[10][0])


def test_luck_is_told_by_its_source(record, review):
    luck = review.seats[0].luck
    assert luck.total == pytest.approx(luck.dice + luck.steals + luck.cards)
    kinds = {event.move.move for event in record.events if event.outcome}
    assert [bool(each) for each in (luck.dice, luck.steals, luck.cards)] == [
        kind in kinds for kind in ("roll", "robber", "buy_card")
    ]


@pytest.mark.parametrize("plies", [0, 3])
def test_a_game_that_has_hardly_begun(record, plies):
    review = catanbot.review("starter", record.replay(plies).record(), **QUICK)
    assert review.moments[-1].ply == plies
    assert review.seats[0].luck.total == 0
    assert plot(review, "png").startswith(b"\x89PNG")


def test_a_game_from_a_position_with_six_seats_that_ends_at_the_turn_cap():
    source = played_out(catanbot.Game(6, 1, max_turns=9), catanbot.player("house")).record()
    start = source.replay(len(source.events) - 25)
    record = played_out(start.view(start.to_act).deal(1), catanbot.player("house")).record()
    review = catanbot.review("starter", Record.from_json(record.to_json()), **QUICK)
    assert review.moments[0].ply == record.first_ply > 0
    assert {chance for moment in review.moments for chance in moment.chances} == {0}
    assert not review.mistakes


def test_names_stay_text_in_a_plot(review):
    assert b"$\\nope$ &lt;b&gt;" in plot(review, "svg")


def test_json_has_the_moves_in_their_usual_form(review):
    data = json.loads(review.to_json())
    assert (data["seed"], data["sentence"]) == ("1", str(review))
    assert [each["alternative"] for each in data["verdicts"]] == [
        each.alternative.to_dict() for each in review.verdicts
    ]


@pytest.mark.parametrize(
    ("player", "options", "message"),
    [
        ("house", {}, "not a formula"),
        ("mcts", {}, "not a formula"),
        ("general:guard=true", {}, "guard is not a setting"),
        ("general", {"seat": 2}, "no seat 2"),
        ("general", {"playouts": 5}, "playouts must be"),
    ],
)
def test_refusals(record, player, options, message):
    with pytest.raises(ValueError, match=message):
        catanbot.review(player, record, **options)
