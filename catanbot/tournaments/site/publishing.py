"""A tournament's site."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from catanbot.tournaments.entrants import numbered, without_folders
from catanbot.tournaments.reports import tables
from catanbot.tournaments.reports.wording import overview, start_heading
from catanbot.tournaments.results import Results
from catanbot.tournaments.site.folder import check_site_folder
from catanbot.tournaments.store.reader import open_reader


@contextmanager
def games_file(
    out: str | os.PathLike[str] | None, site: str | os.PathLike[str] | None, show_text: bool
) -> Iterator[Path | None]:
    """Checks the site's folder. A site is made from stored games, so without `out` it takes a temporary file."""
    path = None if out is None else Path(out)
    if site is None and show_text:
        raise ValueError("the bots' text is shown only on a site, so name its folder too")
    if site is not None:
        check_site_folder(Path(site), path)
    if site is None or path is not None:
        yield path
    else:
        with TemporaryDirectory() as folder:
            yield Path(folder, "games.db")


def publish(results: Results, file: Path, site: Path, show_text: bool) -> None:
    from catanbot.tournaments.site.pages import Contest, write_site  # Jinja is slow to load

    # The organiser's folders are private.
    private = [standing.label for standing in results.summary.players]
    public = dict(zip(private, numbered(list(map(without_folders, private))), strict=True))
    players = tuple(replace(standing, label=public[standing.label]) for standing in results.summary.players)
    summary = replace(results.summary, players=players)
    notes = [
        results.cut_short,
        results.start and f"{start_heading(results.start)}.",
        *tables.caveats(summary, examples=False),
    ]
    styles = tables.styles(summary, tables.BUILDING | tables.TRADING)
    more = {"Games without a finish": tables.incomplete(summary), "In an average game": styles}
    contest = Contest(
        title="Catan tournament",
        overview=overview(summary),
        settings={"seed": results.seed, **results.settings},
        notes=["The mean rating is 0.", *(str(note) for note in notes if note)],
        table=tables.standings(summary),
        labels=list(public.values()),
        players=[standing.player for standing in summary.ranked()],
        more_figures=[(heading, table) for heading, table in more.items() if table],
        copies=[[public[label] for label in group] for group in results.copies],
        left_out=results.left_out,
    )
    with open_reader(file) as stored:
        write_site(site, stored, contest, islice(stored.all_games(), summary.games), show_text)
