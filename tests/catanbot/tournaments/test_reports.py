import base64
import csv
import io
import json
from html.parser import HTMLParser
from random import Random
from xml.etree import ElementTree

import msgspec
import pytest
from rich.console import Console

from catanbot.stats.summarise import summarise
from catanbot.stats.summary import Summary
from catanbot.tournaments.reports.data import csv_report, json_report
from catanbot.tournaments.reports.page import html_report
from catanbot.tournaments.reports.terminal import terminal_report
from tests.catanbot.stats.simulated import labels, rotation, tournament

SHOWN_AS = {
    "=cmd|' /C calc'!A0": "=cmd|' /C calc'!A0",
    "<script>alert(1)</script>": "<script>alert(1)</script>",
    "[red]x[/blue] :smile:": "[red]x[/blue] :smile:",
    r"$x$ $\frac$": r"$x$ $\frac$",
    "\x1b[2J\r\n\u202e": "<U+001B>[2J<U+000D><U+000A><U+202E>",
    ' @{{7*7}}","機': ' @{{7*7}}","機',
}


@pytest.fixture(scope="module")
def hostile():
    return summarise(list(SHOWN_AS), tournament(Random(1), [3, 2, 2, 1, 1, 0], 4, 40))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.addresses = set(), [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)

    def plots(self):
        images = (address.partition(",")[2] for address in self.addresses if address.startswith("data:image/svg"))
        return [ElementTree.fromstring(base64.b64decode(image)) for image in images]


def printed(summary, width=200):
    console = Console(file=io.StringIO(), width=width, color_system=None)
    console.print(terminal_report(summary))
    return console.file.getvalue()


def test_names_stay_text_in_the_terminal(hostile):
    text = printed(hostile)
    assert all(text.count(shown) == 5 for shown in SHOWN_AS.values())
    assert text.replace("\n", "").isprintable()


def test_long_names_fold_and_cost_no_figure_at_80_columns():
    summary = summarise(["a" * 200, "b"], [rotation([0, 1], [0, 1])] * 100)
    text = printed(summary, width=80)
    assert "…" not in text
    assert f"{100 * summary.players[0].win_rate.low:.1f} to" in text


@pytest.mark.parametrize("last_winner", [0, None])
def test_no_table_of_the_example_bots_folds_at_80_columns(last_winner):
    played = [rotation([0, 1, 2, 3], [0, 1, 2, 3])] * 11 + [rotation([0, 1, 2, 3], [0, 0, 1, last_winner])]
    summary = summarise(["starter", "pioneer", "general", "merchant"], played, [1, 2, 2, 2])
    text = printed(summary, width=80)
    assert text == printed(summary)
    assert text.splitlines()[0].split()[:2] == ["player", "depth"]
    assert not [line for line in text.splitlines() if line.startswith(" ")]


def test_names_stay_text_in_a_spreadsheet(hostile):
    rows = list(csv.DictReader(io.StringIO(csv_report(hostile))))
    defused = {f"'{shown}" if shown.strip()[0] in "=@" else shown for shown in SHOWN_AS.values()}
    assert {row["player"] for row in rows} == defused
    assert [float(row["rating"]) for row in rows] == [standing.rating.value for standing in hostile.ranked()]
    assert (rows[-1]["wins"], rows[-1]["rating_low"]) == ("0", "")


def test_json_keeps_everything_in_ascii(hostile):
    text = json_report(hostile, {"seed": "7"})
    assert text.isascii()
    assert json.loads(text)["seed"] == "7"
    assert msgspec.json.decode(text, type=Summary) == hostile


def test_names_stay_text_in_the_page_and_its_plots_and_it_needs_no_other_file(hostile):
    page = Page(html_report(hostile, {"<script>": "<script>"}, notes=["<script>"]))
    assert "script" not in page.tags
    assert set(SHOWN_AS.values()) <= set(page.texts)
    assert all(address.startswith("data:") for address in page.addresses)
    drawn = set(page.plots()[0].itertext())
    assert {shown for shown in SHOWN_AS.values() if len(shown) < 28} <= drawn


@pytest.mark.slow
def test_a_large_field_gets_a_heat_map_in_place_of_the_grid():
    summary = summarise(labels(14), tournament(Random(2), range(1, 15), 4, 30))
    assert len(Page(html_report(summary)).plots()) == 3
    assert "Head to head" not in printed(summary)


@pytest.mark.parametrize("played", [[], [rotation([0, 1], [None, None])], [rotation([0, 0], [0, 1])]])
def test_every_report_copes_with_next_to_nothing(played):
    summary = summarise(labels(2), played)
    assert "games" in printed(summary)
    assert len(csv_report(summary).splitlines()) == 3
    assert "bot1" in Page(html_report(summary)).texts
