"""A view's JSON gives a view or a `FormatError`. A view can be written, drawn, dealt, decided and played on."""

import json
from contextlib import suppress
from functools import cache
from xml.etree import ElementTree

from catanbot import FormatError, View, player
from catanbot_runtime.formats.position import PositionForm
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
            data = random.choice((_played_on, _with_cards_moved, _left_to_infer))(View.from_json(data), random).encode()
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
    fields = json.loads(view.to_json()).items()
    required = PositionForm.__struct_fields__
    return json.dumps({name: value for name, value in fields if name in required or random.random() < 0.5})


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
        play_on(game.copy(), chooser, 12 if name == "random" else 1)
    return True
