"""What a person does on the pages."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.catanbot.hosting.server.serving import eventually


def button(page, name):
    """Finding by role takes several times as long."""
    return page.locator(f'button[aria-label="{name}"], button:text-is("{name}")')


def editor(page):
    return page.locator("textarea")


def go(page, screen):
    page.locator("nav a", has_text=screen).click()


def write(page, text, name=None):
    editor(page).fill(text)
    if name is not None:
        page.get_by_label("Name", exact=True).fill(name)


def seat(page, *players, target):
    """Players are the values of the menus, such as `person`, `draft` and `policy:house`."""
    menus = page.locator(".seating select")
    expect(menus.first).to_be_visible()
    while menus.count() != len(players):
        button(page, "Add a seat" if menus.count() < len(players) else "Remove seat 1").click()
    for menu, player in zip(menus.all(), players, strict=True):
        menu.select_option(player)
    page.get_by_label("Points to win").select_option(str(target))


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value


def upload(page, name, file_name, contents):
    with page.expect_file_chooser() as chooser:
        button(page, name).click()
    chooser.value.set_files({"name": file_name, "mimeType": "application/octet-stream", "buffer": contents})


@contextmanager
def intercepted(page, path):
    """The page's next request for `path`, which waits for the test to answer it."""
    routes = []
    page.route(f"**{path}", lambda route: routes.append(route), times=1)

    def next_route():
        eventually(lambda: page.evaluate("true") and routes)  # Playwright delivers only while it is being called
        return routes[0]

    try:
        yield next_route
    finally:
        page.unroute_all()


def fits(page):
    """Whether nothing sticks out to the side."""
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
