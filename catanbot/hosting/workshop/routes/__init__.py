"""The routes that the workshop adds. They serve its own pages, and may change with them in any release."""

from litestar import Router

from catanbot.hosting.workshop.routes import games, matches, pages, writing


def routes() -> list[Router]:
    private = [
        pages.get_catalogue,
        *(writing.get_manual, writing.check, writing.complete, writing.read_bot),
        *(writing.list_bots, writing.save_bot, writing.set_listed),
        *(games.open_record, games.get_scene, games.ask_why, games.draw_link),
        *(matches.start_match, matches.get_match, matches.cancel_match),
    ]
    shared = [pages.get_index, pages.get_page, pages.get_art, games.get_seat_scene]
    return [
        Router("/workshop", route_handlers=private, include_in_schema=False),
        Router("/", route_handlers=shared, include_in_schema=False),
    ]
