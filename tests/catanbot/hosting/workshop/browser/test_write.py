import json
import re

import pytest
from playwright.sync_api import expect

import catanbot
from catanbot.hosting.workshop.writing.manual import manual_text
from tests.catanbot.hosting.workshop.browser.actions import (
    button,
    downloaded,
    editor,
    go,
    intercepted,
    press,
    press_twice,
    seat,
    upload,
    write,
)

pytestmark = [pytest.mark.slow, pytest.mark.long]


def test_a_mistake_is_marked_at_its_character_and_fixed_from_the_keyboard(page):
    write(page, "# 🎲🎲 dice\n100 * victory_pionts")
    diagnostic = page.locator(".diagnostic")
    expect(diagnostic).to_contain_text("Line 2, column 7")
    expect(diagnostic).to_contain_text("Did you mean victory_points?")
    mark = page.locator(".backdrop .mistake")
    expect(mark).to_have_text("v")
    expect(page.locator(".backdrop .mistake + span")).to_have_text("ictory_pionts")

    diagnostic.press("Enter")
    assert editor(page).evaluate("box => box.value.slice(box.selectionStart)") == "victory_pionts"
    page.keyboard.press("Shift+End")
    page.keyboard.type("victory_p")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(1)
    page.keyboard.type(" ")
    page.keyboard.press("Backspace")
    expect(page.get_by_role("listbox")).to_be_hidden()
    page.keyboard.press("Control+Space")
    expect(page.get_by_role("listbox")).to_be_visible()
    page.keyboard.press("Enter")
    page.keyboard.type(" + sum(c in corners: c")
    expect(page.get_by_role("listbox")).to_be_hidden()
    page.keyboard.type(".")
    expect(page.get_by_role("listbox").get_by_role("option", selected=True)).to_contain_text("2 for a city")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Tab")
    page.keyboard.type(")")

    fixed = "# 🎲🎲 dice\n100 * victory_points + sum(c in corners: c.settlement)"
    expect(editor(page)).to_have_value(fixed)
    expect(page.locator(".steps")).to_contain_text(f"At most {catanbot.compile_bot(fixed).max_steps} to judge")
    expect(page.locator(".steps")).to_contain_text("sum(c in corners: c.settlement)")
    expect(mark).to_have_count(0)
    expect(page.locator(".backdrop .is-library")).to_have_text("victory_points")


def test_nothing_that_was_written_is_lost(page, workshop):
    write(page, "1", "Keeper")
    page.keyboard.press("Control+s")
    expect(page.locator(".saved")).to_have_text("Saved as version 1")
    write(page, "2 + (")
    page.get_by_label("Looks ahead").select_option("3")
    expect(editor(page)).to_have_value(noted := "# catanbot: depth=3\n2 + (")
    page.get_by_label("Think longer").check()
    page.reload()
    expect(editor(page)).to_have_value(noted)
    expect(page.locator(".saved")).to_have_text("Changed since version 1")

    button(page, "Open…").click()
    page.get_by_role("button", name="Novice").click()
    expect(editor(page)).to_have_value(catanbot.bots()["novice"].text)
    kept = [(version["text"], version["depth"], version["think_longer"]) for version in workshop.versions("Keeper")]
    assert kept == [(noted, 3, True), ("1", 1, False)]

    button(page, "Open…").click()
    keeper = page.locator(".bot-list > li", has_text="Keeper")
    keeper.get_by_text("Earlier versions").click()
    keeper.get_by_role("button", name="Version 1").click()
    expect(editor(page)).to_have_value("1")


def test_the_depth_is_the_one_that_the_text_gives(page, workshop):
    depth = page.get_by_label("Looks ahead")
    button(page, "Open…").click()
    page.get_by_role("button", name="General").click()
    expect(depth).to_have_value("2")
    depth.select_option("4")
    expect(editor(page)).to_have_value(catanbot.bots()["general"].text.replace("depth=2", "depth=4"))
    assert catanbot.load_bot(downloaded(page, "Export").path()).depth == 4
    write(page, "# catanbot: depth=9\n1")
    expect(depth).to_have_value("")

    write(page, "# catanbot: depth=3\nlet idle = 1; 2")
    expect(depth).to_have_value("3")
    expect(page.locator(".diagnostic.warning")).to_contain_text("idle")
    go(page, "Play")
    seat(page, "person", "draft", target=3)
    with page.expect_response("**/api/games") as opened:
        button(page, "Sit down").click()
    assert opened.value.json()["seats"][1]["depth"] == 3
    expect(page.locator("#notices")).to_contain_text("General has a warning at line 2, column 5")


def test_a_depth_that_was_stored_beside_a_text_moves_into_it(page, workshop):
    bot = {"name": "Earlier", "text": "1", "depth": 3, "think_longer": False}
    stored = json.dumps({"bot": bot, "asOpened": bot})
    page.evaluate("(stored) => localStorage.setItem('catanbot.1.draft', stored)", stored)
    workshop.ask("/save", **bot | {"name": "Chosen", "depth": 2})
    page.reload()
    expect(editor(page)).to_have_value("# catanbot: depth=3\n1")

    button(page, "Open…").click()
    page.get_by_role("button", name="Chosen").click()
    expect(editor(page)).to_have_value("# catanbot: depth=2\n1")
    expect(page.get_by_label("Looks ahead")).to_have_value("2")
    expect(page.locator(".saved")).to_have_text("Saved as version 1")


def test_files_and_the_manual_go_in_and_out(page):
    upload(page, "Import", "Räuber.bot", "# é\r\n7".encode("utf-16"))
    expect(editor(page)).to_have_value("# é\n7")
    expect(page.get_by_label("Name", exact=True)).to_have_value("Räuber")
    export = downloaded(page, "Export")
    assert export.suggested_filename.endswith("uber.bot")
    assert export.path().read_bytes() == "# é\n7".encode()

    button(page, "Manual").click()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    button(page, "Copy for an assistant").click()
    expect(page.get_by_text("The manual is copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == manual_text()
    page.get_by_label("Section").select_option(label="Parts")
    expect(page.get_by_role("heading", name="Parts")).to_be_in_viewport()


def test_a_text_that_could_not_be_checked_is_not_shown_as_valid(page, console_errors):
    remarks = page.locator(".diagnostics")
    with intercepted(page, "/workshop/check") as check:
        write(page, "1 +")
        check().abort()
    expect(remarks).to_contain_text("Line 1, column 4")  # it asked again by itself
    write(page, "1")
    expect(remarks).to_contain_text("No mistakes")
    write(page, "\x01" * 22_000)  # six bytes each, in JSON
    expect(remarks).to_have_text("Not checked. The text is far too long to be a bot.")
    console_errors[:] = [each for each in console_errors if "Failed to load resource" not in each]


def test_an_edit_in_another_tab_reaches_the_name_and_the_table(page, workshop):
    def edit_elsewhere(**edits):
        script = "async (edits) => (await import('/pages/shared/draft.js')).editDraft(edits)"
        with page.context.new_page() as other:
            other.goto(f"{workshop.url}/pages/main.js")
            other.evaluate(script, edits)
        page.wait_for_function("(name) => JSON.stringify(localStorage).includes(name)", arg=edits["name"])

    name = page.get_by_label("Name", exact=True)
    name.focus()
    edit_elsewhere(name="Second")
    expect(name).to_have_value("Second")

    go(page, "Play")
    seat(page, "person", "person", "draft", target=3)
    edit_elsewhere(name="Third", think_longer=True)  # which it may not, beside two people
    button(page, "Sit down").click()
    expect(page.locator(".player .name").last).to_have_text("Third")


def test_a_failed_request_does_not_cancel_the_next(page):
    runs = """async () => {
        const { oneAtATime } = await import("/pages/shared/async.js");
        let runs = 0;
        const ask = oneAtATime(async () => {
            await null;
            if (++runs === 1) throw new Error("refused");
        });
        await Promise.allSettled([ask(), ask()]);
        return runs;
    }"""
    assert page.evaluate(runs) == 2


@pytest.mark.parametrize("word", ["hand", "longest_road"])
def test_enter_never_changes_a_finished_word(page, word):
    write(page, "")
    page.keyboard.type(f"2 * {word[:-1]}")
    expect(page.get_by_role("listbox")).to_be_visible()
    page.keyboard.type(word[-1])
    expect(page.get_by_role("listbox")).to_be_hidden()
    page.keyboard.press("Control+Space")
    expect(page.get_by_role("listbox")).to_be_visible()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(editor(page)).to_have_value(f"2 * {word}\n")


def test_help_follows_the_cursor_and_undo_crosses_a_fix_a_completion_and_a_depth(either):
    page, texts = either, ["1 + victory_pionts", "1 + victory_points", "# catanbot: depth=2\n1 + victory_points"]
    write(page, texts[0])
    press(button(page, "Fix it"))
    expect(editor(page)).to_have_value(texts[1])
    page.get_by_label("Looks ahead").select_option("2")
    expect(editor(page)).to_have_value(texts[2])
    name = page.get_by_label("Name", exact=True)
    name.press_sequentially("xyz")
    typed = name.input_value()
    for text in texts[1::-1]:
        press(button(page, "Undo"))
        expect(editor(page)).to_have_value(text)
    expect(name).to_have_value(typed)
    expect(page.get_by_label("Looks ahead")).to_have_value("1")

    write(page, "")
    page.keyboard.type("cards_per")
    press(page.get_by_role("listbox").get_by_role("option").first)
    expect(editor(page)).to_have_value("cards_per_roll")
    expect(page.locator(".help")).to_have_text(re.compile(r"cards_per_roll: .{10,} Costs 1 step\."))
    page.keyboard.press("Control+z")
    assert "cards_per".startswith(editor(page).input_value())


def test_two_tabs_agree_on_the_version_and_say_who_changed_the_editor(page, second_tab, workshop):
    second_tab.goto(f"{workshop.url}/#/write")
    expect(second_tab.locator(".saved")).not_to_be_empty()
    for number in 1, 2, 3:
        write(page, str(number), "Twice")
        page.keyboard.press("Control+S")  # as with Caps Lock
        expect(second_tab.locator(".saved")).to_have_text(f"Saved as version {number}")
    press_twice(button(page, "Open…"), gap=0)
    expect(page.locator("dialog")).to_have_count(1)
    twice = page.locator(".bot-list > li", has_text="Twice")
    twice.get_by_text("Earlier versions").click()
    twice.get_by_role("button", name="Version 1").click()
    notice = second_tab.locator("#notices p")
    expect(notice).to_have_text("Another tab has put Twice in the editor.")
    assert (
        notice.bounding_box()["y"] + notice.bounding_box()["height"] <= second_tab.locator("main").bounding_box()["y"]
    )
    write(page, "4")
    expect(page.locator(".saved")).to_have_text("Changed since version 1")


def test_an_import_from_notepad_keeps_its_name_and_says_what_was_lost(page):
    upload(page, "Import", "x.bot.txt", "# é\n7".encode("cp1252"))
    expect(page.get_by_label("Name", exact=True)).to_have_value("x")
    expect(page.locator("#notices")).to_contain_text("1 character in its notes became")
