from playwright.sync_api import expect

import catanbot
from catanbot.hosting.workshop.writing.manual import manual_text
from tests.catanbot.hosting.workshop.browser.using import button, downloaded, editor, upload, write


def test_a_mistake_is_marked_at_its_character_and_fixed_from_the_keyboard(page):
    write(page, "# 🎲🎲 dice\n100 * victory_pionts")
    remark = page.locator(".remark")
    expect(remark).to_contain_text("Line 2, column 7")
    expect(remark).to_contain_text("Did you mean victory_points?")
    mark = page.locator(".backdrop .mistake")
    expect(mark).to_have_text("v")
    expect(page.locator(".backdrop .mistake + span")).to_have_text("ictory_pionts")

    remark.press("Enter")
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
    page.get_by_label("Think longer").check()
    page.reload()
    expect(editor(page)).to_have_value("2 + (")
    expect(page.locator(".saved")).to_have_text("Changed since version 1")

    button(page, "Open…").click()
    page.get_by_role("button", name="Novice").click()
    expect(editor(page)).to_have_value(catanbot.bots()["novice"].text)
    kept = [(version["text"], version["depth"], version["think_longer"]) for version in workshop.versions("Keeper")]
    assert kept == [("2 + (", 3, True), ("1", 1, False)]

    button(page, "Open…").click()
    keeper = page.locator(".shelf > li", has_text="Keeper")
    keeper.get_by_text("Earlier versions").click()
    keeper.get_by_role("button", name="Version 1").click()
    expect(editor(page)).to_have_value("1")


def test_files_and_the_manual_go_in_and_out(page):
    upload(page, "Import", "Räuber.bot", "# é\r\n7".encode("utf-16"))
    expect(editor(page)).to_have_value("# é\n7")
    expect(page.get_by_label("Name", exact=True)).to_have_value("Räuber")
    export = downloaded(page, "Export")
    assert export.suggested_filename.endswith("uber.bot")
    assert export.path().read_bytes() == "# é\n7".encode()

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    button(page, "Copy for an assistant").click()
    expect(page.get_by_text("The manual is copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == manual_text()
    page.get_by_label("Section").select_option(label="Parts")
    expect(page.get_by_role("heading", name="Parts")).to_be_in_viewport()
