import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from tests.catanbot.hosting.workshop.browser.actions import button, go, link, press, record_of, sit_at, upload
from tests.catanbot.hosting.workshop.browser.test_moves import OWN, RICH

pytestmark = pytest.mark.slow


@pytest.mark.long
def test_a_record_is_reviewed_and_a_click_shows_a_mistake_as_its_seat_knew_it(either, workshop, monkeypatch):
    monkeypatch.setattr("catanbot.reviews.running.secret_seed", lambda: 1)
    page, record = either, record_of(["random", "starter", "starter"], 3, target=4, max_offers=0)
    record = replace(record, players=("<i class=planted>", "Bo", f"Cy on a {page.viewport_size['width']}"))
    go(page, "Games")
    upload(page, "Open a saved game…", "game.json", record.to_json().encode())
    expect(page.locator(".job")).to_contain_text("Reviewing a game")
    press(button(page, "Stop"))
    expect(page.get_by_text("The review was stopped.")).to_be_visible()
    press(button(page, "Review"))
    page.reload()
    expect(page.locator(".plot polyline:not(.outline)")).to_have_count(3)

    review = workshop.read("/jobs", game=page.url.rpartition("/")[2])["jobs"][0]["result"]
    mistakes = [each for each in review["verdicts"] if each["is_mistake"]]
    place, mistake = max(enumerate(mistakes), key=lambda each: each[1]["ply"])
    press(page.locator(".marker").nth(place))
    story = page.locator(".story")
    expect(story).to_contain_text(f"move {mistake['ply'] + 1}")
    for words in mistake["move_words"][0], mistake["alternative_words"][0]:
        expect(story).to_contain_text(words.partition("seat")[0])
    expect(page.locator(".moment [data-rank]")).to_have_count(2)

    box = page.locator(".plot").bounding_box()
    page.locator(".plot").click(position={"x": 0.9 * box["width"], "y": 0.5 * box["height"]})
    expect(story).to_contain_text("No move here was a clear mistake")
    ply = int(story.locator("h2").inner_text().rpartition(" ")[2]) - 1
    for seat in 1, 2:
        page.get_by_label("The cards as known to").select_option(str(seat))
        view = record.replay(ply).view(seat)
        expect(page.locator(".known .pile b")).to_have_text(
            [str(each.known[name]) for each in view.seats for name in view.hand.names]
        )
    assert page.locator(".planted").count() == 0
    press(link(page, "Watch from here"))
    expect(page.locator(".count")).to_contain_text(f"Move {ply} of")


def test_a_game_that_was_just_won_is_reviewed(page, workshop):
    sit_at(page, workshop, {"seats": [OWN, {}], "dice": 8, "hand": RICH, "target": 3})
    page.locator("[data-site=city]").first.click()
    link(page, "Review the game").click()
    expect(page.locator(".graph")).to_contain_text("Play-outs by general found 0 mistakes")
    expect(page.locator(".story")).to_contain_text("built a city")
