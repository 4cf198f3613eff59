"""Timelines, frames and logs are complete, and show no more than the viewer may know."""

import asyncio
import re
from functools import cache
from types import SimpleNamespace
from xml.etree.ElementTree import fromstring

import pytest

from catanbot import Game, player
from catanbot.hosting.workshop.watching.frames import frame_at, players
from catanbot.hosting.workshop.watching.game_log import log
from catanbot.hosting.workshop.watching.prompts import build_prompt
from catanbot.hosting.workshop.watching.session_cache import SessionCache
from catanbot.hosting.workshop.watching.timeline import Timeline
from catanbot.hosting.workshop.watching.viewer import ViewerSession
from catanbot_runtime.model import moves
from tests.support.games import Table
from tests.support.views import play_on

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed"]
LIVE_TABLE = SimpleNamespace(live=True, forfeits={}, setup=SimpleNamespace(is_open=lambda seat: seat < 2))


@cache
def record():
    """Random play at five seats, until every kind of move has been made."""
    game, chooser, unseen = Game(5, seed=4), player("random", seed=1), set(moves.Option.__args__)
    while unseen:
        view = game.view(game.to_act)
        index = chooser.choose(view)
        unseen.discard(type(view.decision.options[index]))
        game.apply(view.seat, index)
    return game.record()


def timeline_to(ply=None):
    timeline = Timeline(record().replay(0))
    timeline.catch_up([event.move for event in record().events[:ply]])
    return timeline


def test_a_timeline_gives_the_game_at_any_ply():
    timeline = timeline_to()
    assert [entry.event for entry in timeline.entries] == list(record().events)
    for game in record().steps():
        if game.ply % 64 in (0, 1, 63):
            assert timeline.at(game.ply).view(game.to_act) == game.view(game.to_act)


def test_the_log_names_players_and_places_and_says_who_got_what():
    lines = log(ViewerSession(timeline_to(), NAMES), 0)
    assert [line.text for line in lines if re.search(r"\b(seat|corner|edge|hex) \d|_", line.text)] == []
    assert all(line.text.startswith(NAMES[line.seat]) for line in lines)
    games = list(record().steps())
    rolls = [line for line in lines if isinstance(line.move, moves.Roll)]
    assert any(line.effects for line in rolls)
    for line in rolls:
        before, after = games[line.ply].view(0), games[line.ply + 1].view(0)
        assert line.text.endswith(f" rolled {after.dice}.")
        gained = {NAMES[seat]: after.seats[seat].hand.total - before.seats[seat].hand.total for seat in range(5)}
        told = {effect.split()[0]: sum(map(int, re.findall(r"\d+", effect))) for effect in line.effects}
        assert told == {name: count for name, count in gained.items() if count}


@pytest.mark.parametrize("viewer", [None, 0, 1])
def test_a_live_table_shows_only_the_viewers_secrets(viewer):
    session = ViewerSession(timeline_to(), NAMES, LIVE_TABLE, viewer)
    kept = 0
    for line, event in zip(log(session, 0), record().events, strict=False):
        if isinstance(event.outcome, str):
            witnessed = viewer is not None and viewer in (event.seat, getattr(event.move, "victim", None))
            assert line.text.endswith(f" {event.outcome.replace('_', ' ')}.") == witnessed
            assert not any("got" in effect for effect in line.effects)
            kept += not witnessed
        assert not line.explainable or event.seat == viewer
    assert kept
    game = next(game for game in record().steps() if any(game.view(seat).dev.victory_point for seat in (2, 3, 4)))
    for seat, shown in enumerate(players(session, game)):
        if seat != viewer:
            assert (shown.hand, shown.dev, shown.points) == (None, None, game.view(seat).me.points)


@pytest.mark.slow
def test_every_legal_option_has_one_button_or_marker_and_nothing_else_has():
    timeline, played, seen = Timeline(record().replay(0)), [], set()
    for event in record().events:
        decision = timeline.head.view(event.seat).decision
        if (shape := (decision.kind, frozenset(option.move for option in decision.options))) not in seen:
            seen.add(shape)
            shown = frame_at(ViewerSession(timeline, NAMES, LIVE_TABLE, event.seat), None, event.ply)
            markers = fromstring(shown.board).findall(".//*[@data-choices]")
            on_board = [int(index) for marker in markers for index in marker.get("data-choices").split()]
            on_buttons = [index for control in shown.decision.controls for index in control.choices]
            assert sorted(on_board + on_buttons) == list(range(len(decision.options)))
            assert not shown.decision.automatic  # another person would notice
            waiting = frame_at(ViewerSession(timeline, NAMES, LIVE_TABLE, (event.seat + 1) % 5), None, event.ply)
            assert (waiting.decision, "data-choices" in waiting.board) == (None, False)
        played.append(event.move)
        timeline.catch_up(played)
    assert len({kind for kind, _ in seen}) == 8


def test_duplicate_and_blank_names_are_told_apart():
    names = ViewerSession(timeline_to(0), ["x" * 50, "x" * 50, "", " ", "Ed"]).names
    assert names == ["x" * 38 + " A", "x" * 38 + " B", "Player A", "Player B", "Ed"]


@pytest.mark.parametrize(("ore", "words"), [(10, "more than 9 cards. Discard 5"), (9, "spares rivals with 2 points")])
def test_a_prompt_follows_the_tables_rules(ore, words):
    table = Table.arranged(2, hands={0: {"ore": ore}}, rolled=False, dice=[7], discard_limit=9, friendly_robber=True)
    view = table.play(moves.Roll()).view
    assert words in build_prompt(view, view.decision, ViewerSession(timeline_to(0), NAMES)).prompt


def test_a_record_from_a_position_is_watched_from_its_first_move_to_its_early_end(tmp_path):
    game = play_on(record().replay(70).view(0).deal(1), player("random"), 80)
    sessions = SessionCache(tmp_path)
    record_id = sessions.store_record(game.record(NAMES, reason="resignation", winner=1).to_json().encode())
    session = asyncio.run(sessions.for_record(record_id))
    first, last = frame_at(session, 0, 0), frame_at(session, None, 0)
    assert [line.move for line in first.log] == [event.move for event in game.record().events]
    assert (first.winner, first.to_act, first.last) == (None, record().replay(70).to_act, 80)
    assert (last.winner, last.to_act, last.status_text) == (1, None, "Bo won: the game ended by resignation.")
    assert last.players == players(session, game)
