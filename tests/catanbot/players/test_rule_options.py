import pytest

import catanbot
from catanbot_runtime.model import moves
from tests.support.games import Table, decisions


def view_with(ore, limit):
    return Table.arranged(2, settlements={0: [12], 1: [40]}, hands={0: {"ore": ore}}, discard_limit=limit).view


@pytest.mark.parametrize("name", ["pioneer", "general", "merchant", "champion"])
def test_a_shipped_bot_minds_only_a_hand_above_the_tables_limit(name):
    bot = catanbot.compile_bot(catanbot.bots()[name].text)
    above, at, below = (bot.evaluate(view_with(9, limit)).value for limit in (8, 9, 10))
    assert above != at == below


@pytest.mark.parametrize("name", ["house", "steward"])
def test_the_house_spends_only_a_hand_above_the_tables_limit(name):
    def move(limit):
        view = view_with(9, limit)
        return view.decision.options[catanbot.player(name).choose(view)]

    assert isinstance(move(8), moves.BankTrade)
    assert not isinstance(move(9), moves.BankTrade)


@pytest.mark.slow
def test_the_tree_search_deals_worlds_with_the_tables_rules():
    game = catanbot.Game(seed=1, rules="duel", max_turns=6)
    for view in decisions(game, catanbot.player("mcts", formula="novice", simulations=2)):
        dealt = view.deal(1).view(view.seat)
        assert (dealt.discard_limit, dealt.friendly_robber, dealt.balanced_dice) == (9, True, True)
    assert game.over
