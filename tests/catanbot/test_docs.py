"""The docs' links lead somewhere, their commands exist, and their Python runs."""

import re
import shlex
from pathlib import Path

import pytest

import catanbot
from tests.support.cli import all_commands

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text("utf-8")] == []


def test_the_api_examples_run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = "python", "engines", "review", "leagues", "research", "encoding"
    pages = "".join((ROOT / "docs" / f"{name}.md").read_text("utf-8") for name in names)
    for example in re.findall(r"```python\n(.*?)```", pages, re.DOTALL):
        exec(example, {})
    assert "settlement on" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_have_the_flags_that_they_are_shown_with(page):
    commands, unknown = all_commands(), []
    for name, rest in re.findall(
        r"^(?:\$ )?catanbot ((?:league )?[a-z]+)(?= [-\w.]|$)([^|#\n]*)", _code(page), re.MULTILINE
    ):
        flags = {flag for each in commands[name].params for flag in (*each.opts, *each.secondary_opts)}
        unknown += [word for word in shlex.split(rest) if word.startswith("--") and word not in flags]
    assert unknown == []


def _code(page):
    return "".join(re.findall(r"```(?:sh|console)\n(.*?)```", page.read_text("utf-8"), re.DOTALL))


def test_the_guides_second_bot_mends_what_the_first_cannot_see():
    texts = re.findall(r"```bot\n(.*?)```", (ROOT / "docs" / "guide.md").read_text("utf-8"), re.DOTALL)
    first, second, *_ = map(catanbot.Bot, texts)
    game = catanbot.Game(2, seed=1)
    game.apply(0, first.choose(game.view(0)))
    values = [{option.value for option in bot.explain(game.view(0)).options} for bot in (first, second)]
    assert len(values[0]) == 1 < len(values[1])


def test_the_typed_positions_can_be_asked_about(capsys):
    page = (ROOT / "docs" / "positions.md").read_text("utf-8")
    views = map(catanbot.View.from_json, re.findall(r"```json\n(.*?)```", page, re.DOTALL))
    assert [view.decision.options[catanbot.hint(view)].move for view in views] == ["settlement", "city"]
    exec(*re.findall(r"```python\n(.*?)```", page, re.DOTALL), {})
    assert "'move': 'settlement'" in capsys.readouterr().out
