"""Whole games in Catanatron's engine, with every view that a guest is given held against Catanatron's state."""

import random
from collections import Counter

import pytest
from catanatron.models.actions import generate_playable_actions

import catanbot
from catanbot import View
from catanbot.arena import catanatron_compat
from catanbot.arena.actions import option_for
from catanbot.arena.board_mapping import BoardMapping
from catanbot.arena.match import new_game
from catanbot.arena.player_adapter import PlayerAdapter
from catanbot.players.protocol import PlayerError
from catanbot_runtime.model.board_state import SHORTEST_LONGEST_ROAD, award_holder
from catanbot_runtime.model.cards import DEV_CARDS, RESOURCES
from catanbot_runtime.rules.movegen import legal_options

OURS = dict(zip((*catanatron_compat.RESOURCES, None), (*RESOURCES, None), strict=True))


class Watched:
    def __init__(self, choose):
        self._choose = choose
        self.view = None

    def choose(self, view):
        self.view = view
        return self._choose(view)


def decisions(seats, seed):
    """The game and the view before each move. Every seat is a guest, and one is random so as to make rare moves."""
    game = new_game(catanatron_compat.Opponent.RANDOM, seats, seed)
    players = [Watched(catanbot.player("house" if seat else "random", seed).choose) for seat in range(seats)]
    guests = [PlayerAdapter(player, game, seat) for seat, player in enumerate(players)]
    while game.winning_color() is None:
        seat, playable = game.state.current_player_index, generate_playable_actions(game.state)
        players[seat].view = None
        action = guests[seat].decide(game, playable)
        assert action in playable
        if players[seat].view is None:
            assert action.action_type.name == "DISCARD"
        else:
            yield game, players[seat].view
        game.execute(action)
    assert [adapter.unmapped for adapter in guests] == [0] * seats


def fact(game, seat, name):
    return game.state.player_state[f"P{seat}_{name}"]


def held(game, seat, names):
    return [fact(game, seat, f"{name}_IN_HAND") for name in names]


def check_seats(game, view, mapping):
    for seat, colour in zip(view.seats, game.state.colors, strict=True):
        pieces = game.state.buildings_by_color[colour]
        assert set(seat.settlements) == {mapping.corners[node] for node in pieces["SETTLEMENT"]}
        assert set(seat.cities) == {mapping.corners[node] for node in pieces["CITY"]}
        assert set(seat.roads) == {mapping.edge(nodes) for nodes in pieces["ROAD"]}
        assert seat.points == fact(game, seat.index, "VICTORY_POINTS")
        assert seat.knights == fact(game, seat.index, "PLAYED_KNIGHT")
        assert seat.hand.total == sum(held(game, seat.index, catanatron_compat.RESOURCES))
        assert seat.dev.total == sum(held(game, seat.index, catanatron_compat.DEV_CARDS))


def check_table(game, view, mapping):
    state = game.state
    assert (view.seat, view.current) == (state.current_player_index, state.current_turn_index)
    assert [view.hand[name] for name in RESOURCES] == held(game, view.seat, catanatron_compat.RESOURCES)
    assert [view.dev[name] for name in DEV_CARDS] == held(game, view.seat, catanatron_compat.DEV_CARDS)
    assert [view.bank[name] for name in RESOURCES] == state.resource_freqdeck
    assert (view.deck, view.robber) == (len(state.development_listdeck), mapping.hexes[state.board.robber_coordinate])
    assert (view.rolled, view.turn == 0) == (fact(game, view.current, "HAS_ROLLED"), state.is_initial_build_phase)
    assert sum(view.rolls.values()) == max(view.turn - (not view.rolled), 0)
    assert view.max_offers == 0


def road_award_is_miscounted(view):
    board_state = view.position.board_state
    return (
        award_holder(board_state.longest_road, board_state.road_lengths, SHORTEST_LONGEST_ROAD)
        != board_state.longest_road
    )


@pytest.mark.parametrize(("seats", "seed"), [(2, 1), (2, 2), (3, 3), (4, 4), (4, 5)])
def test_every_view_is_well_formed_and_true(seats, seed):
    kinds, mapping = Counter(), None
    for game, view in decisions(seats, seed):
        mapping = mapping or BoardMapping(game.state.board.map)
        kinds[view.decision.kind] += 1
        check_seats(game, view, mapping)
        check_table(game, view, mapping)
        if road_award_is_miscounted(view):
            with pytest.raises(catanbot.FormatError, match="longest_road"):
                View.from_json(view.to_json())
        else:
            assert View.from_json(view.to_json()) == view
    assert kinds["settle"] == 2 * seats
    assert {"road", "turn", "robber"} <= set(kinds)


def test_options_are_dropped_only_where_the_rules_differ():
    for game, view in decisions(4, 6):
        mapping = BoardMapping(game.state.board.map)
        theirs = {option_for(action, mapping, game.state.colors) for action in generate_playable_actions(game.state)}
        ours = legal_options(view.position, view.turn_state, view.packed_new_dev)
        assert view.decision.options == tuple(option for option in ours if option in theirs)
        dropped = {option.move for option in ours if option not in theirs}
        assert dropped <= ({"road_building"} if view.rolled else {"road_building", "year_of_plenty", "monopoly"})


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_every_corner_has_its_own_tiles_and_harbour(seed):
    game, view = next(decisions(2, seed))
    peer_map = game.state.board.map
    corners = BoardMapping(peer_map).corners
    assert sorted(corners.values()) == list(range(54))
    for node, corner in corners.items():
        hexes = [view.hexes[index] for index in view.corners[corner].hexes]
        tiles = peer_map.adjacent_tiles[node]
        assert Counter((h.resource, h.number) for h in hexes) == Counter(
            (OURS[t.resource], t.number or 0) for t in tiles
        )
    served = {(OURS[resource], corners[node]) for resource, nodes in peer_map.port_nodes.items() for node in nodes}
    assert {(harbour.resource, corner) for harbour in view.harbours for corner in harbour.corners} == served


def with_secrets_redealt(game, seat, generator):
    """A copy in which rivals hold other cards, as many of them, and the deck has other cards in another order."""
    other = game.copy()
    rivals = [rival for rival in range(len(game.state.colors)) if rival != seat]
    for names, pile in (
        (catanatron_compat.RESOURCES, []),
        (catanatron_compat.DEV_CARDS, other.state.development_listdeck),
    ):
        hands = {rival: Counter(dict(zip(names, held(game, rival, names), strict=True))) for rival in rivals}
        pile.extend(card for hand in hands.values() for card in hand.elements())
        generator.shuffle(pile)
        for rival, hand in hands.items():
            dealt = Counter(pile.pop() for _ in range(hand.total()))
            other.state.player_state.update({f"P{rival}_{name}_IN_HAND": dealt[name] for name in names})
    other.state.actions = [
        action._replace(value=generator.choice(catanatron_compat.DEV_CARDS))
        if action.action_type.name == "BUY_DEVELOPMENT_CARD" and action.color != game.state.colors[seat]
        else action
        for action in game.state.actions
    ]
    return other


def test_a_view_does_not_depend_on_hidden_cards():
    generator, changed = random.Random(1), 0
    for game, view in decisions(4, 7):
        if view.ply % 5 == 0:
            other, player = with_secrets_redealt(game, view.seat, generator), Watched(lambda view: 0)
            PlayerAdapter(player, other, view.seat).decide(other, generate_playable_actions(game.state))
            assert player.view == view
            changed += other.state.player_state != game.state.player_state
    assert changed > 10


def test_a_decision_with_no_option_in_common_is_counted():
    game = new_game(catanatron_compat.Opponent.RANDOM, 2, 1)
    adapter, first = PlayerAdapter(catanbot.player("house"), game, 0), generate_playable_actions(game.state)[0]
    foreign = first._replace(action_type=type(first.action_type).END_TURN, value=None)
    assert adapter.decide(game, [foreign]) == foreign
    assert adapter.unmapped == 1


@pytest.mark.parametrize("answer", [-1, 54, True, None, catanbot.Offer({"ore": 1}, {"wool": 1})])
def test_an_illegal_answer_is_the_players_fault(answer):
    game = new_game(catanatron_compat.Opponent.RANDOM, 2, 1)
    with pytest.raises(PlayerError, match="answered illegally"):
        PlayerAdapter(Watched(lambda view: answer), game, 0).decide(game, generate_playable_actions(game.state))


def test_a_view_has_catanatrons_own_discard_limit():
    game, player = new_game(catanatron_compat.Opponent.RANDOM, 2, 1), Watched(lambda view: 0)
    game.state.discard_limit = 9
    PlayerAdapter(player, game, 0).decide(game, generate_playable_actions(game.state))
    assert player.view.discard_limit == 9
