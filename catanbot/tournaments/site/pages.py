"""Builds a site from a stored tournament or league. Pages are named by number, so no user's text is in a path."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

import jinja2
from markupsafe import Markup

from catanbot.formulas.folders import NOT_TAKEN, LeftOut
from catanbot.stats.outcomes import GameOutcome
from catanbot.tournaments.reports.page import in_words
from catanbot.tournaments.reports.tables import PlayerTable
from catanbot.tournaments.reports.wording import NOTHING
from catanbot.tournaments.site.folder import MARK, STATIC_FILES, write_site_folder
from catanbot.tournaments.site.replay import replay_of
from catanbot.tournaments.store.games import PlayedGame, played_by
from catanbot.tournaments.store.reader import Reader
from catanbot.tournaments.store.rows import StoredPlayer
from catanbot_compiler.diagnostics.excerpt import printable
from catanbot_runtime.render import draw_seat

_MOST_GAMES_LISTED, _MOST_RIVALS_LISTED, _REPLAYS = 200, 40, 3
_PUBLIC_SETTINGS = ("depth", "guard", "short_names", "shrewd", "simulations")  # others may hold a path or a secret


@dataclass(frozen=True, slots=True)
class Contest:
    """What a site says of a tournament or a league. `players` has the index of the player in each row of the table."""

    title: str
    overview: str
    settings: Mapping[str, object]
    notes: Sequence[str]
    table: PlayerTable
    labels: Sequence[str]  # of all the file's players
    players: Sequence[int]
    more_figures: Sequence[tuple[str, PlayerTable]] = ()  # by heading, for the entrants' own pages
    copies: Sequence[Sequence[str]] = ()
    left_out: Sequence[LeftOut] = ()
    has_posted_games: bool = False


@dataclass(slots=True)
class _History:
    count: int = 0
    latest: deque[PlayedGame] = field(default_factory=lambda: deque(maxlen=_MOST_GAMES_LISTED))
    met: Counter[str] = field(default_factory=Counter)
    beat: Counter[str] = field(default_factory=Counter)

    def add(self, game: PlayedGame) -> None:
        self.count += 1
        self.latest.appendleft(game)
        self.met.update(opponents := dict.fromkeys(game.opponents, 1))
        if game.result == "won":
            self.beat.update(opponents)

    def to_replay(self) -> list[PlayedGame]:
        """Its latest game with each result, and then its latest others."""
        by_result = {game.result: game for game in reversed(self.latest)}
        return list(dict.fromkeys([*by_result.values(), *self.latest]))[:_REPLAYS]


def write_site(
    folder: Path, stored: Reader, contest: Contest, games: Iterable[tuple[int, GameOutcome]], show_text: bool
) -> None:
    """`games` are those that the table counts, each with its number."""
    write_site_folder(folder, stored.path, _files(stored, contest, games, show_text))


def _files(
    stored: Reader, contest: Contest, games: Iterable[tuple[int, GameOutcome]], show_text: bool
) -> Iterator[tuple[str, str]]:
    """The index comes last, so that it never links to a page that is not there yet."""
    players, histories = stored.all_players(), defaultdict[int, _History](_History)
    labels = contest.labels
    for number, outcome in games:
        for index in {seat.player for seat in outcome.seats}:
            histories[index].add(played_by(index, number, outcome, labels))
    replayed = {game.game for player in contest.players for game in histories[player].to_replay()}
    pages = {labels[player]: f"entrants/{player + 1}.html" for player in contest.players}
    templates = _templates(contest=contest, pages=pages, replayed=replayed, show_text=show_text)
    for name in STATIC_FILES:
        yield name, f"/* {MARK} */\n" + (files(__package__) / "static" / name).read_text("utf-8")
    for number in sorted(replayed):
        outcome, (board, frames) = stored.outcome(number), replay_of(stored.record(number))
        seats = [(labels[each.player], Markup(draw_seat(seat))) for seat, each in enumerate(outcome.seats)]
        game = {"number": number, "outcome": outcome, "labels": labels, "seats": seats, "frames": frames}
        yield f"games/{number}.html", templates.get_template("game.html").render(game, board=Markup(board))
    for row, index in enumerate(contest.players):
        player, tables = players[index], (("", contest.table), *contest.more_figures)
        yield (
            pages[labels[index]],
            templates.get_template("entrant.html").render(
                player=player,
                label=labels[index],
                rank=None if contest.table.rows[row][contest.table.headings.index("rating")] == NOTHING else row + 1,
                figures=[
                    (heading, list(zip(table.headings, table.rows[row], strict=True))[1:]) for heading, table in tables
                ],
                settings=_public_settings(player),
                copies=[
                    each
                    for names in contest.copies
                    if labels[index] in names
                    for each in names
                    if each != labels[index]
                ],
                history=histories[index],
                rivals=histories[index].met.most_common(_MOST_RIVALS_LISTED),
            ),
        )
    yield "index.html", templates.get_template("index.html").render(labels=labels, not_taken=NOT_TAKEN)


def _public_settings(player: StoredPlayer) -> dict[str, object]:
    return {name: value for name, value in player.settings.items() if name in _PUBLIC_SETTINGS}


def _templates(**names: object) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"mark": MARK, **names}
    environment.filters |= {"printable": printable, "in_words": in_words}
    return environment
