"""A view's JSON gives a view or a `FormatError`. A view can be written, drawn, dealt, played on and recorded."""

import json
from contextlib import suppress
from functools import cache
from xml.etree import ElementTree

from catanbot import FormatError, Record, View, player
from catanbot_runtime.formats.board_line import write_board_line
from catanbot_runtime.model.cards import DEV_CARDS, RESOURCES
from tests.fuzz.json_edits import edit_json
from tests.fuzz.refusals import assert_fit_to_show
from tests.support import conformance
from tests.support.views import SITUATIONS, game_in, play_on

_PLAYERS = ("house", "starter:depth=2", "random")


@cache
def seeds():
    games = [game_in(situation) for situation in SITUATIONS]
    views = [game.view(seat).to_json() for game in games for seat in (game.to_act, (game.to_act + 1) % game.seats)]
    return [text.encode() for text in (*views, *map(json.dumps, conformance.positions().values()))]


def mutate(data, random):
    if random.random() < 0.35:
        with suppress(FormatError):
            data = random.choice((_played_on, _with_cards_moved, _left_to_infer, _relisted))(
                View.from_json(data), random
            ).encode()
            if random.random() < 0.5:
                return data
    return edit_json(data, seeds(), random)


def _played_on(view, random):
    game = play_on(view.deal(random.randrange(9)), player("random", seed=random.randrange(99)), random.randrange(9))
    return game.view(random.choice((game.to_act, random.randrange(game.seats)))).to_json()


def _with_cards_moved(view, random):
    """The totals still add up, which separate edits would seldom manage."""
    form, seat = json.loads(view.to_json()), random.randrange(len(view.seats))
    if random.random() < 0.5:
        name, own, size = random.choice(RESOURCES), "hand", "cards"
        count = random.choice((-1, 1, form["bank"][name]))
        form["bank"][name] -= count
    else:
        name, own, size = random.choice(DEV_CARDS), "dev", "dev_cards"
        count = random.choice((-1, 1, 2, view.deck))
        form["deck"] -= count
    form["seats"][seat][size] += count
    if seat == view.seat:
        form[own][name] += count
    return json.dumps(form | {"decision": None})


def _left_to_infer(view, random):
    form, kept = json.loads(view.to_json()), random.choice((0.1, 0.5, 0.9))

    def some(fields, required):
        return {name: value for name, value in fields.items() if name in required or random.random() < kept}

    for seat, known in zip(form["seats"], form["known"], strict=True):
        seat["cards"] = random.choice((seat["cards"], known))
    form["seats"] = [some(seat, ("settlements", "cities", "roads")) for seat in form["seats"]]
    form["board"] = random.choice((form["board"], write_board_line(view.position.board_state.board)))
    form["decision"] = form["decision"] and some(form["decision"], ())
    return json.dumps(some(form | {"rules": random.choice(("standard", "duel"))}, ("board", "seats")))


def _relisted(view, random):
    """As a host lists options: some of them, or only the last few, which are trades, in its own order."""
    form = json.loads(view.to_json())
    if form["decision"]:
        options = form["decision"]["options"][-random.choice((3, 999)) :]
        form["decision"]["options"] = random.sample(options, random.randint(1, len(options)))
    return json.dumps(form)


def check(data):
    try:
        view = View.from_json(data)
    except FormatError as error:
        assert_fit_to_show(str(error))
        return False
    assert View.from_json(view.to_json()) == view
    assert ElementTree.fromstring(view.to_svg()).tag.endswith("svg")
    game = view.deal(1)
    dealt = game.view(view.seat)
    assert (dealt.position, dealt.turn_state, dealt.new_dev) == (view.position, view.turn_state, view.new_dev)
    for name in _PLAYERS:
        chooser = player(name, seed=1)
        assert view.decision is not None or chooser.choose(view) is None
        played = play_on(game.copy(), chooser, 12 if name == "random" else 1)
    if max(view.ply, *view.rolls.values()) < 2**62:  # a count at the format's limit cannot grow
        assert Record.from_json(played.record().to_json()) == played.record()
    return True
