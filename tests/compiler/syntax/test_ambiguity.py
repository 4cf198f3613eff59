"""Text that a person reads one way and the grammar another. `§` marks where the refusal must point."""

import pytest

from catanbot_compiler.pipeline import analyse
from catanbot_compiler.syntax.source import SOFT_BREAKS
from tests.compiler.diagnostics.mistakes import MARK
from tests.compiler.refusing import refusal


def refused_as_marked(marked):
    error = refusal(marked.replace(MARK, ""))
    offsets = [len("".join(marked.split(MARK)[: count + 1])) for count in range(marked.count(MARK))]
    assert [(each.code, each.offset) for each in error.errors] == [("ambiguous", offset) for offset in offsets]
    return error


@pytest.mark.parametrize(
    ("marked", "one", "several"),
    [
        ("max(0§,25 * vp, 1)", "0.25", "0, 25"),
        ("min(1§,000,vp)", "1000", "1, 000"),
        ("min(1§,500, vp)", "1500", "1, 500"),
        ("min(vp, 2§,500,000)", "2500000", "2, 500, 000"),
        ("min(vp,\n1§,234.5)", "1234.5", "1, 234.5"),
        ("min(vp,-0§,05)", "0.05", "0, 05"),
        ("min(5,1§,000)", "1000", "1, 000"),
        ("and(vp > 0§,5, me.leads)", "0.5", "0, 5"),
        ("max(0§,5 * vp, 1§,5 * hand)", "0.5", "0, 5"),
        ("min(1§,\u200b000, vp)", "1000", "1, 000"),
        ("fn f(x) = or(x, 3 * 1§,5); 1", "1.5", "1, 5"),
    ],
)
def test_a_comma_that_could_be_in_a_number_is_refused_with_both_ways(marked, one, several):
    fix = refused_as_marked(marked).fix
    assert f"Write {one} " in fix
    assert f" {several} " in fix


@pytest.mark.parametrize(
    "text",
    [
        "max(0,5 - vp)",
        "if(vp,1,0)",
        "if(vp, 1,0)",
        "clamp(vp, 0,10)",
        "and(1,1,1)",
        "max(1,2,3, vp)",
        "max(0,25,vp, 1)",
        "max(0, 25 * vp, 1)",
        "max(0 ,25, 1)",
        "max(0.5,1.5, vp)",
        "max(0,.5, vp)",
        "max((0),5, vp)",
        "and(vp > 1,2 < hand, me.leads)",
        "let x1 = 1; max(x1,5, vp)",
        "vp # max(0,25, 1)",
    ],
)
def test_a_comma_that_can_only_separate_is_accepted(text):
    assert analyse(text).text == text


@pytest.mark.parametrize("soft_break", SOFT_BREAKS)
def test_code_after_a_soft_break_in_a_note_is_refused(soft_break):
    refused_as_marked(f"1 # one§{soft_break}+ 2")
    refused_as_marked(f"1 # one{soft_break}# two{soft_break}§{soft_break}  + 2 # three§{soft_break}+ 3")
    refused_as_marked(f"```{soft_break}§vp\n1")
    assert analyse(f"1{soft_break}+ 2 # one{soft_break} # two{soft_break}```{soft_break}\n+ 3").max_steps == 5


@pytest.mark.parametrize("fence", ["```", "`````", "```bot", "``` c++ ", "```catan-bot\u200b", "```bot # mine"])
def test_a_fence_with_at_most_one_word_is_blank(fence):
    assert analyse(f"{fence}\n1 +\n{fence}\n2").max_steps == 3


@pytest.mark.parametrize("line", ["``` §+ 2", "```§-vp", "```§100", "```§bot + 2", "```§two words", "```§me.points"])
def test_anything_else_on_the_line_of_a_fence_is_refused(line):
    refused_as_marked(f"1\n{line}\n")


@pytest.mark.parametrize(
    "marked",
    [
        "```§victory_points\n- 0.1*hand",
        "``` §vp # points\n- hand\n```",
        "```§vp-1\n- hand",
        "let bonus = 5;\n```§bonus\n- hand",
        "fn bonus = 5;\n```§bonus\n- hand",
    ],
)
def test_a_name_after_a_fence_is_refused_and_its_fix_keeps_the_term(marked):
    error = refused_as_marked(marked)
    term = marked.partition(MARK)[2]
    assert analyse(error.edit.apply(error.text)).text.endswith(f"```\n{term}")


@pytest.mark.parametrize("tag", ["bot", "python", "text", "c"])
def test_a_usual_language_tag_is_blank_even_if_the_bot_has_that_name(tag):
    assert analyse(f"```{tag}\nlet {tag} = 1; {tag}\n```").max_steps == 2
