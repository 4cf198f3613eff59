"""The routes that the workshop adds. Only its own pages use them, so they may change in any release."""

from litestar import Router

from catanbot.hosting.workshop.routes import games, matches, pages, writing


def routes() -> list[Router]:
    private = [
        pages.get_config,
        *(writing.get_manual, writing.check, writing.complete, writing.set_depth, writing.import_bot),
        *(writing.list_bots, writing.save_bot, writing.set_listed),
        *(games.open_record, games.get_frame, games.ask_why, games.draw_qr_code),
        *(matches.start_match, matches.get_match, matches.cancel_match),
    ]
    shared = [pages.get_index, pages.get_page, pages.get_art, pages.launch, games.get_seat_frame]
    return [
        Router("/workshop", route_handlers=private, include_in_schema=False),
        Router("/", route_handlers=shared, include_in_schema=False),
    ]
