"""A suggested fix compiles, and means what the author most likely meant. Where that is unclear, there is no edit."""

from collections import Counter
from dataclasses import fields, is_dataclass
from random import Random

import pytest

from catanbot_compiler.check.library import library
from catanbot_compiler.diagnostics.errors import BotError
from catanbot_compiler.language.builtins import BUILT_IN_VALUES
from catanbot_compiler.language.vocabulary import LIBRARY_HELPERS
from catanbot_compiler.pipeline import analyse
from catanbot_compiler.syntax import ast
from catanbot_compiler.syntax.reader import read
from catanbot_compiler.syntax.source import normalise
from tests.compiler.diagnostics.damage import LOSSY, REVERSIBLE
from tests.compiler.diagnostics.mistakes import BY_CODE, MARK
from tests.compiler.refusing import assert_fix_works, refusal
from tests.support import conformance
from tests.support.sampling import mostly_long

COPIES = 12


def meaning(node):
    """The AST without its offsets and brackets. Two bots with the same have the same values in every position."""
    if isinstance(node, ast.Group):
        return meaning(node.inner)
    if isinstance(node, tuple):
        return tuple(map(meaning, node))
    if not is_dataclass(node):
        return node
    names = (field.name for field in fields(node) if field.name not in ("start", "end", "code"))
    return type(node), *(meaning(getattr(node, name)) for name in names)


def mended(text):
    """The text after each suggested edit in turn, or None if a refusal has none."""
    for _ in range(8):
        try:
            analyse(text)
        except BotError as error:
            if not error.edit:
                return None
            assert_fix_works(error)
            text = error.edit.apply(error.text)
        else:
            return text
    pytest.fail(f"the fixes do not end: {text}")


def damaged_copies(name, damage):
    """Pairs of a conformance bot and a damaged copy that is refused."""
    random, bots, made = Random(name), sorted(map(normalise, conformance.bots().values())), 0
    for _ in range(50 * COPIES):
        original = random.choice(bots)
        if copy := damage(original, random):
            try:
                analyse(copy)
            except BotError:
                made += 1
                yield original, copy
        if made == COPIES:
            return
    pytest.fail(f"only {made} copies were refused")


@pytest.mark.slow
@pytest.mark.parametrize("name", mostly_long(REVERSIBLE, 6))
def test_the_fixes_restore_a_damaged_bot(name):
    restored = Counter()
    for original, copy in damaged_copies(name, REVERSIBLE[name]):
        text = mended(copy)
        restored[text is not None] += 1
        assert text is None or meaning(read(text)) == meaning(read(original)), refusal(copy).render()
    assert restored[True] >= 0.8 * COPIES


@pytest.mark.slow
@pytest.mark.parametrize("name", LOSSY)
def test_a_fix_removes_its_refusal_whatever_the_damage(name):
    errors = [refusal(copy) for _, copy in damaged_copies(name, LOSSY[name])]
    with_edits = [error for error in errors if error.edit]
    assert with_edits
    for error in with_edits:
        assert_fix_works(error)


def test_every_listed_mistake_with_an_edit_is_removed_by_it():
    texts = [text.replace(MARK, "") for mistakes in BY_CODE.values() for text in mistakes.values()]
    errors = [error for error in map(refusal, texts) if error.edit]
    assert len(errors) > 70
    for error in errors:
        assert_fix_works(error)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("100\u202f000 * vp", "100000 * vp"),
        ("1.000.000 * vp + 1.000,5", "1000000 * vp + 1000.5"),
        ("0. 5 * vp", "0.5 * vp"),
        ("sqrt(0,5) + clamp(vp, 0, 1,000)", "sqrt(0.5) + clamp(vp, 0, 1000)"),
        ("max(0,5; vp)", "max(0.5, vp)"),
        ("100 * victory_\u200bpoints", "100 * victory_points"),
        ("100 * (victory_points &gt; 3)", "100 * (victory_points > 3)"),
        ("vp &gt;= 3 &amp;&amp; hand &#60; 7", "and(vp >= 3, hand < 7)"),
        ("vp<br>\n+ hand", "vp\n+ hand"),
        ("```100 * victory_points```", "100 * victory_points"),
        ("```bot score: vp```", "score: vp"),
        ("```\nvp\n``` + hand", "```\nvp\n```\n+ hand"),
        ("Here is your bot:\n```\nvp\n```\nGood luck!", "```\nvp\n```\n"),
        ("# catanbot: depth=2\nEnjoy\n```\nscore: vp\n```", "# catanbot: depth=2\n```\nscore: vp\n```\n"),
        ("vp # a long\u2028and wordy note", "vp # a long\n# and wordy note"),
        ("depth: 3; score: vp", "# catanbot: depth=3\n score: vp"),
        ("score: vp;\ndepth = 3", "score: vp;\n# catanbot: depth=3"),
        ("catanbot: depth=3\nscore: vp", "# catanbot: depth=3\nscore: vp"),
        ("100 * victory points", "100 * victory_points"),
        ("2 * cards in hand + Cards Per Roll", "2 * cards_in_hand + cards_per_roll"),
        ("victory-points + me.road-length", "victory_points + me.road_length"),
        ("90 x vp + 2x3", "90 * vp + 2*3"),
        ("scroe: vp", "score: vp"),
        ("lead: vp - 2; score: lead", "let lead = vp - 2; score: lead"),
        ("vp / hand ^ 2", "vp / (hand * hand)"),
        ("1 / vp\xb3", "1 / (vp * vp * vp)"),
        ("-vp ** 2", "-(vp * vp)"),
        ("2 * -vp % 3", "(2 * -vp - 3 * floor(2 * -vp / 3))"),
        ("vp || hand && spots", "or(vp, and(hand, spots))"),
        ("vp && hand || spots", "or(and(vp, hand), spots)"),
        ("vp && !hand", "and(vp, not(hand))"),
        ("vp # first\n&& hand", "# first\nand(vp, hand)"),
        ("5 * not vp + hand", "5 * not(vp) + hand"),
        ("vp ? 1 : hand ? 2 : 3", "if(vp, 1, if(hand, 2, 3))"),
        ("vp ? hand ? 1 : 2 : 3", "if(vp, if(hand, 1, 2), 3)"),
        ("1 if vp else 2 if hand else 3", "if(vp, 1, if(hand, 2, 3))"),
        ("1 < vp < hand <= 9", "and(1 < vp, vp < hand, hand <= 9)"),
        ("max(vp => 3, 0)", "max(vp >= 3, 0)"),
        (
            "sum(h.pips for c in corners if c.open for h in c.hexes)",
            "sum(c in corners where c.open, h in c.hexes: h.pips)",
        ),
        ("def twice(x): return 2 * x;\ntwice(vp)", "fn twice(x) = 2 * x;\ntwice(vp)"),
        ("vp /* points */ + hand", "vp # points\n + hand"),
        ("vp // the main term\n+ hand", "vp # the main term\n+ hand"),
        ("hand.ore + hand[wool] + me.hand(grain)", "me.hand.ore + me.hand[wool] + me.hand[grain]"),
        ("me.vp + victory_points(me)", "vp + victory_points"),
        ("round(vp, 2)", "(round(100 * (vp)) / 100)"),
        ("vp;\n- hand", "vp\n- hand"),
        ("~~~\n100*vp\n~~~", "\n100*vp\n"),
        ("~~~python\n100*vp # ~~~\n~~~\n", "\n100*vp # ~~~\n\n"),
        ("~~~vp\n- hand\n~~~", "vp\n- hand\n"),
        ("~~~100*vp~~~", "100*vp"),
        ("5 * ~me.leads", "5 * not(me.leads)"),
        ("100*vp + (vp > 8 ? 50 : 0)", "100*vp + (if(vp > 8, 50, 0))"),
        ("(vp + hand) > -8 ? 1 + vp : -1", "if((vp + hand) > -8, 1 + vp, -1)"),
        ("100 * vp + max(0,25 * hand, 1)", "100 * vp + max(0.25 * hand, 1)"),
        ("min(1,000, vp)", "min(1000, vp)"),
    ],
)
def test_the_fix_is_what_the_author_meant(text, meant):
    assert mended(text) == meant


@pytest.mark.parametrize(
    "text",
    [
        "1,500 * vp",
        "max(100 200, vp)",
        "vp hand",
        "100k * vp",
        "1 / 2 vp",
        "0\xb75 * vp",
        "2\u2074 * vp",
        "\xbd * vp",
        "vp @ 2",
        "vp // 2",
        "vp < 3 == 1",
        "vp ? 1",
        "~~100*vp~~",
        "~100*vp",
        "100*vp + vp > 8 ? 50 : 0",
        "vp > 8 ? 50 : 0 + 100*vp",
        "100*vp + 50 if vp > 8 else 0",
        "100*vp + 3 < hand < 7",
        "3 < hand < 7 + 100*vp",
        "100*vp + vp > 8 && hand > 3",
        "max(0,5 - hand, 1)",
        "max(0,2 * vp, hand)",
        "min(me.hand.ore/3,2*me.hand.grain, 1)",
        "```vp\n100 * vp",
        "2 * (vp + hand",
        "sin(vp)",
        "max(vp)",
        "not(vp, hand)",
        "me.knight",
        "let weight1 = 1; weight1 + weight2",
        "max(s in rivals: victory_points(s))",
        "sum(c in corners: c.ore)",
        "fn f(x) = x.buildable; 1",
        "total = 100 * vp",
        "depth: 9; score: vp",
        "name: 3; score: vp",
        "One:\n```\nvp\n```\nAnd two:\n```\nhand\n```",
        "```\nvp\n```\n+ 3 $",
        "vp\n``` Good luck!",
    ],
)
def test_where_the_meaning_is_unclear_there_is_no_edit(text):
    assert refusal(text).edit is None


@pytest.mark.parametrize(
    ("text", "spelling"),
    [("100*vp + vp > 8 ? 50 : 0", "if(test, when_true, when_false)"), ("100*vp + 3 < hand < 7", "and(a < b, b < c)")],
)
def test_a_test_that_holds_a_sum_is_shown_the_general_spelling(text, spelling):
    assert spelling in refusal(text).fix


def test_the_vocabulary_has_the_whole_library():
    assert {function.name.text for function in library().functions} == {*LIBRARY_HELPERS, *BUILT_IN_VALUES}
