"""A tournament's site is no part of the workshop, but a process can hold only one browser."""

import pytest
from playwright.sync_api import expect

import catanbot
from catanbot.tournaments.store.reader import open_reader
from tests.catanbot.cli.test_contest import ODD_NAME, make_entries


@pytest.mark.slow
def test_a_game_is_stepped_through_on_a_phone(tmp_path, phone):
    make_entries(tmp_path)
    where = {"out": tmp_path / "games.db", "site": tmp_path / "site", "workers": 1}
    catanbot.tournament(tmp_path / "entries", skip_refused=True, games=4, seed=1, target=6, **where)
    phone.goto((tmp_path / "site" / "index.html").as_uri())
    phone.get_by_role("link", name=ODD_NAME).click()
    expect(phone.locator("h1")).to_have_text(ODD_NAME)
    phone.get_by_role("link", name="Game 4").click()
    pieces = phone.locator("[display=inline] [data-piece]")
    expect(pieces).to_have_count(1)  # the robber
    phone.get_by_label("Forward one move").click()
    phone.keyboard.press("ArrowRight")
    assert [piece.get_attribute("data-piece") for piece in pieces.all()] == ["robber", "road", "settlement"]
    phone.locator(".moves li").last.click()
    with open_reader(where["out"]) as stored:
        record = stored.record(4)
    seats = record.replay().view(0).seats
    expect(pieces).to_have_count(1 + sum(len((*seat.roads, *seat.settlements, *seat.cities)) for seat in seats))
    expect(phone.locator(".seats b")).to_have_text(list(map(str, record.result.points)))
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
