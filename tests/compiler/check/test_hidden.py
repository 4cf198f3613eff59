import pytest

from catanbot_compiler.pipeline import analyse
from tests.compiler.diagnostics.mistakes import MARK
from tests.compiler.refusing import refusal


@pytest.mark.parametrize(
    "part",
    [
        "robber: §victim.hand.ore",
        "robber: §(victim).hand[hex.resource]",
        "robber: §victim.dev.victory_point",
        "answer: sum(r in resources: §partner.hand[r])",
        "confirm: §(partner.dev).knight",
        "offer: max(s in rivals: §s.hand.wool)",
        "discard: count(s in rivals where §s.hand[card])",
    ],
)
def test_a_part_cannot_count_a_rivals_cards(part):
    marked = f"score: vp; {part}"
    error = refusal(marked.replace(MARK, ""))
    assert [(each.code, each.offset) for each in error.errors] == [("hidden", marked.index(MARK))]
    assert ".total" in error.fix


@pytest.mark.parametrize(
    "text",
    [
        "vp; robber: victim.hand.total + victim.dev.total + victim.played.knight + victim.ratio.ore + me.hand.ore",
        "vp; robber: sum(victim in seats: victim.hand.ore)",
        "let partner = me; vp; robber: partner.hand.ore",
        "sum(s in rivals: s.hand.ore)",
    ],
)
def test_what_can_be_seen_is_accepted(text):
    assert analyse(text).text == text


def test_it_is_reported_with_the_mistakes_of_name_and_kind():
    error = refusal("nope; robber: victim.hand.ore + me + victim.hand.oar")
    assert [each.code for each in error.errors] == ["unknown_name", "hidden", "wrong_kind", "unknown_name"]


@pytest.mark.parametrize("mistake", ["victim.hand", "victim.ore", "victim[ore]", "sum(r in victim.hand: 1)"])
def test_no_fix_suggests_a_hidden_count(mistake):
    fix = refusal(f"vp; robber: {mistake}").fix
    assert "victim.hand.total" in fix
    assert "ore" not in fix
