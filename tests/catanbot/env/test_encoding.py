"""Action ids and features, against the Python engine's views."""

import json
import random
from collections import Counter
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

import catanbot
from catanbot import Game, IllegalMove, Offer, View
from catanbot.env import ACTIONS, FEATURES, CatanAECEnv, action_of, answer_of, encode, move_of
from catanbot.env.spaces import observation_space
from catanbot_runtime.model import moves
from catanbot_runtime.model.board import PIPS
from catanbot_runtime.model.cards import DEV_CARDS, RESOURCES
from catanbot_runtime.model.geometry import indices
from catanbot_runtime.model.turn_state import Decision, dice_of
from tests.catanbot.env.playing import are_equal, random_action
from tests.support.engines import random_rules
from tests.support.games import Table, decisions

pytestmark = pytest.mark.usefixtures("checked_kernel")

SAMPLES = Path(__file__).parents[1] / "samples"


def named(view):
    return {name: int(value) for name, value in zip(FEATURES, encode(view)["observation"], strict=True) if value}


def documented(view):
    """The features as the manual defines them, from a view's attributes."""
    seats, data = len(view.seats), json.loads(view.to_json())
    found = {f"phase.{view.turn_state.phase}": 1, "seat": view.seat, "round": min(-(-view.turn // seats), 50)}
    rules = "rolled card_played free_roads target discard_limit friendly_robber balanced_dice deck"
    found |= {name: getattr(view, name) for name in rules.split()}
    found["offers_left"] = view.max_offers - len(view.offers_made)
    found |= Counter(f"dice_drawn.{sum(dice_of(each))}" for each in indices(view.turn_state.dice_drawn))
    piles = {"hand": view.hand, "dev": view.dev, "new_dev": view.new_dev, "bank": view.bank}
    piles |= {"offer_give": view.offer.give, "offer_get": view.offer.get} if view.offer else {}
    supply = 19 if seats < 5 else 24
    piles["unknown"] = {
        each: supply - view.bank[each] - sum(seat.known[each] for seat in view.seats) for each in RESOURCES
    }
    for place in range(seats):
        number = (view.seat + place) % seats
        seat, prefix = view.seats[number], f"seats.{place}"
        buildings = dict.fromkeys(seat.settlements, 1) | dict.fromkeys(seat.cities, 2)
        own = {
            "present": 1,
            "current": number == view.current,
            "to_act": number == view.to_act and not view.over,
            "accepted": number in view.accepted,
            "points": view.position.board_state.points[number],
            "settlements": len(seat.settlements),
            "cities": len(seat.cities),
            "roads": len(seat.roads),
            "road_length": seat.road_length,
            "longest_road": data["longest_road"] == number,
            "largest_army": data["largest_army"] == number,
            "cards": seat.hand.total,
            "dev_cards": seat.dev.total,
            "new_dev_cards": view.position.counters.bought[number],
            "discards_left": view.discards_left[number],
        }
        own["sites"], own["nearby_sites"] = sites_of(view, seat)
        found |= {f"{prefix}.{name}": value for name, value in own.items()}
        pips, blocked = Counter(), Counter()
        for number, hex_ in enumerate(view.hexes):
            earned = PIPS[hex_.number or 0] * sum(buildings.get(corner, 0) for corner in hex_.corners)
            pips[hex_.resource] += earned
            blocked[hex_.resource] += earned * (number == view.robber)
        held = {"known": seat.known, "played": seat.played, "pips": pips, "blocked_pips": blocked}
        piles |= {f"{prefix}.{name}": pile for name, pile in (held | {"ratios": seat.ratio}).items()}
        found |= {f"buildings.{place}.{corner}": size for corner, size in buildings.items()}
        found |= {f"roads.{place}.{edge}": 1 for edge in seat.roads}
    kinds = {*RESOURCES, *DEV_CARDS}
    found |= {f"{name}.{kind}": count for name, pile in piles.items() for kind, count in pile.items() if kind in kinds}
    for number, hex_ in enumerate(view.hexes):
        if hex_.resource:
            found |= {f"tiles.{hex_.resource}.{number}": 1, f"numbers.{number}": hex_.number}
            found[f"pips.{number}"] = PIPS[hex_.number]
    found[f"robber.{view.robber}"] = 1
    found |= {f"harbours.{each.resource or 'generic'}.{corner}": 1 for each in view.harbours for corner in each.corners}
    return {name: int(value) for name, value in found.items() if value}


def sites_of(view, seat):
    layout = view.position.board_state.board.layout
    taken = {corner for each in view.seats for corner in (*each.settlements, *each.cities)}
    free = {corner for corner in layout.corners if not taken & {corner, *layout.corner_neighbours[corner]}}
    ends = {corner for edge in seat.roads for corner in layout.edge_ends[edge]}
    beyond = {corner for end in ends for corner in layout.corner_neighbours[end]} - ends
    return len(free & ends) * (len(seat.settlements) < 5), len(free & beyond)


@pytest.mark.parametrize("seed", range(10))
def test_random_games_of_every_size_encode_as_their_views_do(seed):
    seats, rng, space = 2 + seed % 5, np.random.default_rng(seed), observation_space()
    env = CatanAECEnv(seats, **random_rules(random.Random(seed), seats), max_turns=120)
    env.reset(seed)
    for step, agent in enumerate(env.agent_iter()):
        observation, _, terminated, truncated, _ = env.last()
        view = env.view(agent)
        options = view.decision.options if view.decision else ()
        legal = [action_of(option, view) for option in options]
        assert np.flatnonzero(observation["action_mask"]).tolist() == sorted(legal)
        assert tuple(move_of(action, view) for action in legal) == options
        assert are_equal(observation, encode(view))
        if step % 23 == 0 or view.over:
            other = rng.choice(env.possible_agents)
            assert are_equal(env.observe(other), encode(env.view(other)))
            assert named(view) == documented(view)
            assert named(env.view(other)) == documented(env.view(other))
            assert observation in space
        if terminated or truncated:
            env.step(None)
            continue
        env.step(action := random_action(observation, rng))
        if step % 23 == 0:
            assert env._games._game(0).record().events[-1].move == move_of(action, view)
    assert view.over


@pytest.mark.parametrize("seats", range(2, 7))
def test_every_id_converts_both_ways_from_every_seat(seats):
    for view in map(Game(seats, 1).view, range(seats)):
        seen = set()
        for action, move in enumerate(ACTIONS):
            if (getattr(move, "victim", 0) or getattr(move, "partner", 0)) >= seats:
                with pytest.raises(IllegalMove, match="names a seat that this table does not have"):
                    move_of(action, view)
            else:
                assert action_of(move_of(action, view), view) == action
                seen.add(move_of(action, view).move)
        assert seen == set(moves.MOVE_NAMES)


def test_the_last_card_of_the_bank_has_its_action():
    hands = {0: {"lumber": 19, "brick": 19}, 1: {"wool": 19, "grain": 19, "ore": 18}}
    table = Table.arranged(2, hands=hands, devs={0: {"year_of_plenty": 1}})
    env = CatanAECEnv(2)
    env.reset(1)
    env._games._slots[0].game.state = env._games._kernel.flat_game(
        replace(table.game._state, chance=Game()._state.chance)
    )
    assert are_equal(env.observe("player_0"), encode(table.view))
    assert env.observe("player_0")["action_mask"][ACTIONS.index(moves.YearOfPlenty(table.view.bank))]


@pytest.mark.parametrize("seats", range(2, 7))
def test_games_that_differ_only_in_secrets_look_the_same(seats):
    """The kernel gets each whole game, with rivals' hands, cards, sealed answers and the dice to come."""
    env, differing = CatanAECEnv(seats), Counter()
    env.reset(0)
    game = Game(seats, seats, max_turns=80)
    for _ in decisions(game, catanbot.player("random", 1)):
        if game.ply % 7:
            continue
        seat, seen = game.ply % seats, []
        worlds = [game._state, game.view(seat).deal(game.ply)._state]
        for world in worlds:
            env._games._slots[0].game.state = env._games._kernel.flat_game(world)
            seen.append(env.observe(f"player_{seat}"))
        assert are_equal(*seen)
        differing.update(
            secret
            for secret in ("hands", "devs", "deck", "sealed_acceptances")
            if getattr(worlds[0], secret) != getattr(worlds[1], secret)
        )
    assert set(differing) >= {"devs", "deck"} | ({"hands", "sealed_acceptances"} if seats > 2 else set())


def test_a_host_may_narrow_and_reorder_the_options():
    view = Game(2, 1).view(0)
    first, second = view.decision.options[3], view.decision.options[1]
    narrowed = View.from_json(
        json.loads(view.to_json()) | {"decision": {"options": [first.to_dict(), second.to_dict()]}}
    )
    legal = np.flatnonzero(encode(narrowed)["action_mask"])
    assert [answer_of(action, narrowed) for action in legal] == [1, 0]
    with pytest.raises(IllegalMove, match=r"\(roll\) is not legal for seat 0 now"):
        answer_of(0, narrowed)


def test_a_free_offer_has_no_id():
    table, offer = Table.arranged(2, hands={0: {"ore": 3}}), Offer({"ore": 3}, {"wool": 1})
    wider = replace(table.view, decision=Decision("turn", (*table.options, offer)))
    assert are_equal(encode(wider), encode(table.view))
    with pytest.raises(ValueError, match="has no action id"):
        action_of(offer, wider)


@pytest.mark.parametrize("action", [-1, len(ACTIONS), 1.0, True, None, "3"])
def test_what_is_no_id_is_refused(action):
    with pytest.raises(IllegalMove, match="an action is a whole number from 0 to 581"):
        move_of(action, Game(2, 1).view(0))


def test_large_counts_are_capped():
    features = named(Game(2, 1, target=1000, max_offers=1000, discard_limit=1000).view(0))
    assert features["target"] == features["offers_left"] == features["discard_limit"] == 50


def test_version_1_never_changes():
    """Trained models depend on every id and on every feature's place and meaning."""
    sample = json.loads((SAMPLES / "encoding-format1.json").read_text())
    assert sha256(" ".join(FEATURES).encode()).hexdigest() == sample["features"]
    assert sha256(" ".join(move.to_json() for move in ACTIONS).encode()).hexdigest() == sample["actions"]
    assert named(View.from_json((SAMPLES / "view-format1.json").read_text())) == sample["view-format1.json"]
