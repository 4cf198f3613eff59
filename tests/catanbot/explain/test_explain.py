import json
import math

import pytest

from catanbot import Bot, Game, Offer, View
from catanbot.explain import build
from catanbot.players import bot as bot_module
from catanbot_runtime.model import moves
from tests.support import conformance
from tests.support.games import Table, road
from tests.support.judging import YARDSTICK, real_choices, real_views

CITY_HAND = {"grain": 2, "ore": 3}


def option_for(move, explanation):
    (found,) = (each for each in explanation.options if each.option == move)
    return found


@pytest.mark.parametrize(
    ("name", "depth"), [("yardstick", 1), ("yardstick", 4), ("decisions_first_builder", 2), ("race_clock", 3)]
)
@pytest.mark.slow
def test_it_agrees_with_the_choice_and_its_figures_add_up(name, depth):
    bot, kinds = Bot(conformance.bots()[name], seed=9, depth=depth), set()
    for view in real_views(3)[::2]:
        explanation = bot.explain(view)
        assert explanation.choice == bot.decide(view)
        assert explanation.options[0].index == explanation.choice.index
        assert sorted(each.index for each in explanation.options) == list(range(len(view.decision.options)))
        judged = [each for each in explanation.options if each.value is not None]
        for group in (True, False), (False, False), (False, True):
            ranked = [each.value for each in judged if (each.is_trade, "dropped" in each.words) == group]
            assert ranked == sorted(ranked, reverse=explanation.kind != "discard")
        for each in explanation.options:
            if each.shares:
                terms = [share for share in each.shares if not share.is_let]
                assert sum(term.value for term in terms) == pytest.approx(each.own_score)
                change = sum(term.added - term.rival_added for term in terms)
                usual = change if each.is_trade else each.own_score - each.best_rival_score
                if explanation.kind == "discard":
                    usual = -change
                if "no rival holds" not in each.words:
                    assert usual == pytest.approx(each.default if each.part else each.value, abs=1e-9)
            if each.part:
                assert sum(share.value for share in each.part_shares if not share.is_let) == pytest.approx(each.value)
        kinds.add(explanation.kind)
    assert kinds >= {"settle", "road", "turn", "robber", "answer", "confirm"}


@pytest.mark.parametrize("limit", [0, 3_000, 20_000, 60_000])
def test_it_agrees_when_the_steps_run_out(limit, monkeypatch):
    monkeypatch.setattr(bot_module, "STEP_LIMIT", limit)
    bot, ran_out = Bot(conformance.bots()["decisions_first_builder"], depth=3), 0
    for view in real_views(3)[::3]:
        explanation = bot.explain(view)
        assert explanation.choice == bot.decide(view)
        assert explanation.options[0].index == explanation.choice.index
        assert ("ran out of steps" in str(explanation)) == bool(explanation.choice.fallback)
        ran_out += bool(explanation.choice.fallback)
    assert ran_out


@pytest.mark.slow
def test_it_shows_nothing_the_seat_cannot_see():
    bot = Bot(YARDSTICK + "+ sum(s in seats: s.hand.ore + s.dev.knight)", depth=2)
    for game in real_choices(4)[::12]:
        view = game.view(game.to_act)
        twin = view.deal(1)
        twin._cached_view = None
        assert bot.explain(twin.view(view.seat)) == bot.explain(view) == bot.explain(View.from_json(view.to_json()))


def test_places_are_named_by_their_tiles():
    hand = {"lumber": 2, "brick": 2, "wool": 1, **CITY_HAND}
    table = Table.arranged(2, settlements={0: [8]}, roads={0: [[8, 4, 0]]}, hands={0: hand}, devs={0: {"knight": 1}})
    explanation = Bot("1").explain(table.view)
    assert option_for(moves.City(8), explanation).words == "city on 6 brick / 10 ore / 2 wool"
    assert option_for(moves.Settlement(0), explanation).words == "settlement on 10 ore / 3:1 harbour"
    assert option_for(road(8, 13), explanation).words == "road to 6 brick / 4 wool / 2 wool"
    assert (
        option_for(moves.Robber(4, None), Bot("1").explain(table.play(moves.Knight()).view)).words
        == "robber to 6 brick"
    )


def test_lets_and_terms_are_in_the_authors_own_text():
    text = """let place = game.robber; let idle = 9; let big = me.cities*2;
        10*big # a note
        - (me.hand.total +
           place.pips)"""
    view = Table.arranged(2, settlements={0: [18]}, hands={0: CITY_HAND}, max_offers=0).view
    shares = option_for(moves.City(18), Bot(text).explain(view)).shares
    assert [(share.text, share.is_let, share.value, share.added) for share in shares] == [
        ("big", True, 2, 2),
        ("10*big", False, 20, 20),
        ("- (me.hand.total + place.pips)", False, 0, 5),
    ]
    assert [text[share.start : share.end] for share in shares[:2]] == ["big", "10*big"]


def test_the_line_follows_the_likeliest_draw():
    hands = {0: {"wool": 1, "grain": 3, "ore": 4}}
    view = Table.arranged(2, settlements={0: [8]}, hands=hands, max_offers=0).view
    bought = option_for(moves.BuyCard(), Bot("victory_points", depth=3).explain(view))
    assert bought.line == ("if it draws knight, city on 6 brick / 10 ore / 2 wool", "end turn")
    assert bought.own_score == pytest.approx(2 + 5 / 25)


def test_a_trade_shows_its_purchases_and_a_part_its_default():
    hands = {0: {"grain": 2, "ore": 2, "wool": 1}, 1: {"ore": 1}}
    view = Table.arranged(2, settlements={0: [8]}, hands=hands, deck={}).view
    best = Bot("100 * me.points; offer: default + 7 * pays.city").explain(view).options[0]
    assert (best.option, best.line) == (Offer({"wool": 1}, {"ore": 1}), ("city on 6 brick / 10 ore / 2 wool",))
    assert (best.part, best.default, best.value) == ("offer", 100, 107)
    assert [(share.text, share.value) for share in best.part_shares] == [("default", 100), ("7 * pays.city", 7)]


def test_it_reads_well(snapshot):
    hands = {0: {"wool": 4, "grain": 2, "ore": 2}, 1: {"brick": 1}}
    view = Table.arranged(2, settlements={0: [8], 1: [40]}, hands=hands, devs={0: {"knight": 1}}).view
    text = "let income = 36 * cards_per_roll; 100 * victory_points + 5 * income + cards_in_hand; offer: default - 1"
    assert str(Bot(text, depth=2).explain(view)) == snapshot


def test_overflowing_scores_still_give_json():
    explanation = Bot(f"let big = {10**300} * {10**300}; big * me.points - big").explain(Game(2, 0).view(0))
    assert all(math.isfinite(share["added"]) for share in json.loads(explanation.to_json())["options"][0]["shares"])


def test_one_option_and_no_decision():
    game = Table.arranged(rolled=False).game
    assert "only option" in str(Bot("1").explain(game.view(0)))
    assert Bot("1").explain(game.view(1)) is None


def test_ordinary_play_does_none_of_this_work(monkeypatch):
    built = []
    monkeypatch.setattr(build, "Breakdown", lambda *arguments: built.append(arguments))
    assert Bot("me.points + 4321").decide(Game(2, 0).view(0)).steps
    assert not built
