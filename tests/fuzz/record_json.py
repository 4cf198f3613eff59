"""A record's JSON gives a record or a `FormatError`. A record can be written, told, and played on from any ply."""

from contextlib import suppress
from functools import cache

from catanbot import FormatError, Record, View, player
from catanbot.cli.replay import _move_list
from tests.fuzz.json_edits import edit_json
from tests.fuzz.refusals import assert_fit_to_show
from tests.support.views import game_in, play_on, stages


@cache
def seeds():
    tables = ((2, 0, {}), (2, 150, {}), (3, 60, {"target": 3}), (4, 40, {"max_turns": 2}), (5, 70, {"max_offers": 0}))
    games = [play_on(next(stages(seats, 1, **rules)), player("house", seed=1), plies) for seats, plies, rules in tables]
    games += [play_on(game_in(each).view(1).deal(1), player("house", seed=1), 12) for each in ("answer", "build")]
    records = [game.record([f"é{seat}" for seat in range(game.seats)]) for game in games]
    records += [games[1].record(reason="resignation", winner=0), games[-1].record(reason="abandoned")]
    return [record.to_json().encode() for record in records]


def mutate(data, random):
    if random.random() < 0.1:
        with suppress(FormatError):
            record = Record.from_json(data)
            game = record.replay(
                random.choice((None, random.randint(record.first_ply, record.result.plies))), seed=random.randrange(99)
            )
            play_on(game, player(random.choice(("house", "random")), seed=random.randrange(99)), random.randrange(40))
            return game.record(record.players).to_json().encode()
    return edit_json(data, seeds(), random)


def check(data):
    try:
        record = Record.from_json(data)
    except FormatError as error:
        assert_fit_to_show(str(error))
        return False
    result = record.result
    early_end = {"reason": result.reason, "winner": result.winner} if result.reason else {}
    assert record.replay().record(record.players, **early_end) == record
    assert Record.from_json(record.to_json()) == record
    assert len(list(_move_list(record))) >= len(record.events)
    game = play_on(record.replay(record.first_ply + len(record.events) // 2, seed=1), player("random", seed=1), 8)
    view = game.view(game.to_act)
    if max(view.ply, *view.rolls.values()) < 2**62:  # a count at the format's limit cannot grow
        assert View.from_json(view.to_json()) == view
    return True
