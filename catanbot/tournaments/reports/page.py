"""The report as one self-contained HTML file."""

import re
from collections.abc import Mapping, Sequence
from importlib.resources import files

from catanbot.stats.summary import Summary
from catanbot.tournaments.reports import tables, wording
from catanbot_compiler.diagnostics.excerpt import printable
from catanbot_runtime.game.view import View

_MOST_PLAYERS_IN_A_GRID = 10

# How the page of every release starts. If the template's start changes, this must go on matching the old one too.
HTML_START = re.compile(
    rb'<!doctype html>\s+<html lang="en">\s+<head>\s+(<meta [^>]+>\s+){2}'
    rb"""<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; [^>]+>\s+"""
    rb'<link rel="icon" href="data:,">\s+<title>Catan tournament</title>'
)


def html_report(
    summary: Summary, about: Mapping[str, object] | None = None, notes: Sequence[str] = (), start: View | None = None
) -> str:
    """`about` is listed under the title: the seed and the settings, say."""
    # These are slow to load, and most runs write no page.
    import jinja2

    from catanbot.tournaments.reports import plots

    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string(files("catanbot.tournaments.reports").joinpath("page.html").read_text("utf-8"))
    has_results, fits_a_grid = bool(summary.seat_win_rates), len(summary.players) <= _MOST_PLAYERS_IN_A_GRID
    meetings = tables.meetings(summary) if summary.head_to_head else []
    return template.render(
        about={
            printable(name).replace("_", " "): in_words(value)
            for name, value in (about or {}).items()
            if value is not None
        },
        summary=summary,
        start=start,
        start_picture=None if start is None else plots.svg_url(start.to_svg().encode()),
        wording=wording,
        caveats=[*notes, *tables.caveats(summary)],
        standings=tables.standings(summary),
        incomplete=tables.incomplete(summary),
        styles=tables.styles(summary, tables.BUILDING | tables.TRADING),
        efforts=tables.efforts(summary),
        grid=meetings if fits_a_grid else None,
        heat_map=plots.head_to_head(meetings) if meetings and not fits_a_grid else None,
        standings_plot=plots.standings(summary) if has_results else None,
        seats_plot=plots.seats(summary) if has_results else None,
    )


def in_words(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else printable(str(value))
