import pytest

from catanbot import Bot, BotError, BotStore, compile_bot
from catanbot.formulas import store
from catanbot_compiler.syntax.settings_note import read_depth, with_depth
from tests.compiler.refusing import refusal


@pytest.mark.parametrize(
    "text",
    [
        "# catanbot: depth=2\nvp",
        "#Catanbot : depth = 2\nvp",
        "vp  # CATANBOT:DEPTH=2",
        "\ufeff## catanbot: depth=2.\r\nvp",
        "# catanbot:\u00a0depth\u200b=2;\nvp",
        "# catanbot: depth=2  # tuned at this depth\nvp",
        "# catanbot: depth=2\nvp\n# catanbot: depth=2",
        "# mine\u2028# catanbot: depth=2\nvp",
        "```\n# catanbot: depth=2\nvp\n```",
    ],
)
def test_the_note_is_read_however_it_is_spaced(text):
    assert read_depth(text) == compile_bot(text).depth == 2


@pytest.mark.parametrize(
    "note",
    [
        "# catanbot",
        "# catanbot: my first bot",
        "# catanbot: version 2",
        "# catanbot: depth matters little here",
        "# catanbot plays this at depth 2 in the ladder",
        "# Written for catanbot: a=1 means yes",
        "# Add `# catanbot: depth=2` to look further.",
        "# https://example.org/catanbot?depth=2",
        "# search: depth=2",
        "# Catan bot, depth 2",
        "# Catan bot: depth 2 search, ore heavy",
        "# Catan depth 2 bot by Ann",
        "# catanbot seed 5 gave 60%",
        "# catanbot version=2",
        "# catanbot: depth 2 search, ore heavy",
        "# catanbot: depth first",
        "# catanbot: seed 5 gave 60%",
        "# catanbot: a=1 means yes",
    ],
)
def test_a_note_that_only_mentions_catanbot_is_an_ordinary_note(note):
    compiled = compile_bot(f"{note}\nvp")
    assert (compiled.depth, list(compiled.warnings)) == (1, [])
    assert with_depth(note, 2) == f"# catanbot: depth=2\n{note}"


@pytest.mark.parametrize(
    "note",
    [
        "# catanbot depth=3",
        "# catanbot - depth=3",
        "# catanbot --depth 3",
        "# catanbto: depth=3",
        "# catan bot: depth=3",
        "# catanbot: depth3",
        "# catanbot depth=3  # tuned so",
    ],
)
def test_a_near_miss_gets_a_warning_whose_fix_sets_the_depth(note):
    text = f"vp\n{note}\n"
    compiled = compile_bot(text)
    (warning,) = compiled.warnings
    assert (compiled.depth, warning.code) == (1, "not_a_setting")
    assert compile_bot(warning.edit.apply(text)).depth == 3


@pytest.mark.parametrize("note", ["# mine # catanbot: depth=2", "# # catanbot: depth=2", "# catanbot: mine, depth=2"])
def test_settings_inside_another_note_get_a_warning_without_a_guess(note):
    compiled = compile_bot(f"{note}\nvp")
    assert (compiled.depth, [(each.code, each.edit) for each in compiled.warnings]) == (1, [("not_a_setting", None)])


@pytest.mark.parametrize(
    "note",
    [
        "# catanbot: depth 3",
        "# catanbot: depth: 3",
        "# catanbot: depth==3",
        "# catanbot: dpeth=3",
        "# catanbot: dept 3",
        "# catanbot: depth=3 bot by Ann",
        "#CatanBot : dpeth == 3 bot by Ann # mine",
        "# catanbot: depth=3 (it was tuned so)",
    ],
)
def test_a_misspelt_setting_is_refused_and_its_fix_sets_the_depth(note):
    text = f"vp\n{note}\n"
    assert compile_bot(refusal(text).edit.apply(text)).depth == 3


@pytest.mark.parametrize(
    ("note", "code", "at"),
    [
        ("# catanbot: depth=5", "wrong_kind", "5"),
        ("# catanbot: depth=0", "wrong_kind", "0"),
        ("# catanbot: depth=2.5", "wrong_kind", "2.5"),
        ("# catanbot: depth=two", "wrong_kind", "two"),
        ("# catanbot: depth two", "syntax", "two"),
        ("# catanbot: depth 2, seed=5", "syntax", "2"),
        ("# catanbot: speed=2", "unknown_name", "speed"),
        ("# catanbot: think_longer", "unknown_name", "think"),
        ("# catanbot: depth=2, guard=true", "unknown_name", "guard"),
        ("# catanbot: depth=2\n# catanbot: depth=3", "duplicate", "depth=3"),
        ("# catanbot: depth=2\n# catanbot: depth 3", "syntax", "3"),
    ],
)
def test_a_bad_note_is_refused_without_a_guess(note, code, at):
    error = refusal(f"{note}\nvp")
    assert (error.code, error.offset, error.edit) == (code, note.index(at), None)
    assert error.fix
    with pytest.raises(BotError):
        read_depth(note)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("vp", "# catanbot: depth=3\nvp"),
        ("# mine\rvp\r", "# catanbot: depth=3\r# mine\rvp\r"),
        ("# catanbot: depth=2 bot by Ann\nvp", "# catanbot: depth=3  # bot by Ann\nvp"),
        ("\ufeff# mine\r\nvp", "\ufeff# catanbot: depth=3\r\n# mine\r\nvp"),
        ("vp #Catanbot : depth = 2  # why\r\n", "vp # catanbot: depth=3  # why\r\n"),
        ("# catanbot: depth=1\nvp\n# catanbot: depth=9", "# catanbot: depth=3\nvp\n# catanbot: depth=3"),
    ],
)
def test_writing_the_note_keeps_everything_else(before, after):
    assert with_depth(before, 3) == after
    assert read_depth(after) == 3


def test_a_depth_out_of_range_is_not_written():
    with pytest.raises(ValueError, match="from 1 to 4"):
        with_depth("vp", 5)


def test_a_bot_plays_at_its_own_depth_unless_it_is_given_one():
    text = "# catanbot: depth=3\nvp"
    assert (Bot(text).depth, Bot(text, depth=1).depth, Bot("vp").depth) == (3, 1, 1)


def test_a_stored_bot_knows_its_depth_without_being_parsed(tmp_path, monkeypatch):
    bot_hash = BotStore(tmp_path).put("# catanbot: depth=2\nlet x = 1; vp")
    assert [warning.name for warning in BotStore(tmp_path).get(bot_hash).warnings] == ["x"]
    monkeypatch.setattr(store, "analyse", lambda *_: pytest.fail("the bot was parsed"))
    assert BotStore(tmp_path).get(bot_hash).depth == 2
