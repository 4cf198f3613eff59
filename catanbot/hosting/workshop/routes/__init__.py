"""The routes that the workshop adds. Only its own pages use them, so they may change in any release."""

from litestar import Router

from catanbot.hosting.workshop.routes import games, jobs, pages, studies, writing


def routes() -> list[Router]:
    private = [
        pages.get_config,
        *(writing.get_manual, writing.check, writing.complete, writing.get_help, writing.set_depth, writing.import_bot),
        *(writing.list_bots, writing.save_bot, writing.set_listed),
        *(games.open_record, games.get_frame, games.ask_why, games.draw_qr_code),
        *(games.list_games, games.invite_again, games.get_moment),
        *(jobs.list_jobs, jobs.start_measuring, jobs.start_review, jobs.play_on, jobs.cancel_job),
        *(studies.shuffle_setup, studies.import_setup, studies.ask_about, studies.play_from),
    ]
    shared = [pages.get_index, pages.get_page, pages.get_art, pages.launch, games.get_seat_frame]
    return [
        Router("/workshop", route_handlers=private, include_in_schema=False),
        Router("/", route_handlers=shared, include_in_schema=False),
    ]
