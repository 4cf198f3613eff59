"""`catanbot play`."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from catanbot.cli import run_options
from catanbot.cli.agent import Agents, AgentTimeout, agents_from
from catanbot.cli.arguments import AsJson, players_from, wrong_usage
from catanbot.cli.output import (
    INTERRUPTED,
    bad_files_reported,
    bad_players_reported,
    print_json,
    print_out,
    print_status,
    print_table,
    progress_bar,
)
from catanbot.cli.rule_options import print_rules, with_rule_options
from catanbot.cli.views import FromOption, GameOption, PlyOption, SeatOption, start_from
from catanbot.engines.choice import usable_engine
from catanbot.players.agents.forfeit import Forfeit, names_with_forfeits
from catanbot.players.agents.player import DEFAULT_TIMEOUT
from catanbot.players.seating import seating_of_spec
from catanbot.players.spec import PlayerSpec
from catanbot.support.atomic_write import check_writable, write_file
from catanbot.support.files import BadFile, as_bad_file
from catanbot.tournaments.reports import tables
from catanbot.tournaments.reports.data import start_field
from catanbot.tournaments.reports.wording import FORFEITS, NOTHING, percent, start_heading
from catanbot.tournaments.series import Series, Tally
from catanbot_runtime.game.rule_options import RuleOptions, preset_of, ruleset_for
from catanbot_runtime.game.start import checked_start
from catanbot_runtime.game.tally import SearchStats
from catanbot_runtime.model.geometry import MAX_SEATS, MIN_SEATS
from catanbot_runtime.rng import secret_seed
from catanbot_runtime.wording import counted

_MOST_FORFEITS_SHOWN = 5  # for each player
_PLAYER_HELP = "One a seat: a name from `catanbot bots`, a .bot file or module:Class, with settings (a.bot:depth=2)."


@with_rule_options
def play(
    players: Annotated[list[str], typer.Argument(metavar="PLAYER", help=_PLAYER_HELP)],
    games: Annotated[int, typer.Option(min=1, metavar="N", help="How many games to play.")] = 1,
    seed: run_options.Seed = None,
    seats: Annotated[
        int | None, typer.Option(min=MIN_SEATS, max=MAX_SEATS, metavar="N", help="Repeat the players to fill N seats.")
    ] = None,
    *,
    options: RuleOptions,
    start_file: FromOption = None,
    ply: PlyOption = None,
    seat: SeatOption = None,
    game: GameOption = None,
    record: Annotated[
        str | None, typer.Option(metavar="PATH", help="Write the game to a new file, or several games to a folder.")
    ] = None,
    engine: run_options.EngineOption = "python",
    agents: Agents = None,
    agent_timeout: AgentTimeout = DEFAULT_TIMEOUT,
    as_json: AsJson = False,
) -> None:
    """Play games between players, with the seats rotating."""
    with bad_files_reported(as_json), bad_players_reported(as_json), agents_from(agents, agent_timeout):
        if (start := start_from(start_file, ply, seat, game)) is not None:
            with wrong_usage("--from"):
                start = checked_start(start, seats, options)
            seats = start.position.rules.seats
        specs = players_from(_seated(players, seats or _seats_of_preset(players, options)))
        with wrong_usage():
            rules = ruleset_for(len(specs), options) if start is None else start.position.rules
            series = Series(tuple(specs), secret_seed() if seed is None else seed, rules, start, engine)
        records = None if record is None else _RecordWriter(record, games)
        announce = print_status if as_json else print_out
        announce(f"seed {series.seed}")
        usable_engine(engine)  # so that a first build comes before the progress bar
        tally = _play_series(series, games, records)
    if as_json:
        print_json(_results(series, tally) | {"interrupted": tally.games < games, "record": record})
    elif tally.games:
        _show_results(series, tally)
        if record is not None:
            print_out(f"recorded in {record}")
    if tally.games < games:
        print_status(f"interrupted after {tally.games:,} of {counted(games, 'game')}")
        raise typer.Exit(INTERRUPTED)


def _seats_of_preset(players: Sequence[str], options: RuleOptions) -> int | None:
    """None under the standard rules, which seat as many players as there are."""
    if (preset := options.get("rules", "standard")) == "standard":
        return None
    if len(players) > (seats := preset_of(options).seats):
        advice = f"play a tournament, or seat them all with --seats {len(players)}"
        raise typer.BadParameter(f"{preset} is for {seats} players, not {len(players)}: {advice}", param_hint="PLAYER")
    return seats


def _seated(players: Sequence[str], seats: int | None) -> list[str]:
    most = seats or MAX_SEATS
    if len(players) > most:
        raise typer.BadParameter(f"{len(players)} players do not fit {most} seats", param_hint="PLAYER")
    if seats is None and len(players) < MIN_SEATS:
        advice = "add an opponent, such as house, or have it play itself with --seats 4"
        raise typer.BadParameter(f"a game needs at least {MIN_SEATS} players: {advice}", param_hint="PLAYER")
    return list(islice(cycle(players), seats or len(players)))


class _RecordWriter:
    """Where records go: a file for one game, or numbered files in a folder. It checks the place before play."""

    def __init__(self, destination: str, games: int) -> None:
        self._path, self._digits = Path(destination), len(str(games))
        with as_bad_file(destination):
            self._is_folder = self._path.is_dir() or destination.endswith(("/", os.sep)) or games > 1
        if not destination:
            raise typer.BadParameter("the path is empty", param_hint="--record")
        if games > 1 and self._path.suffix.lower() == ".json":
            raise typer.BadParameter("several games go in a folder, so name one without .json", param_hint="--record")
        if self._is_folder and any(self._path.glob("game-*.json")):
            raise BadFile(destination, "it already holds records, which are never overwritten; choose another folder")
        check_writable(self.place_of(0))

    def place_of(self, number: int) -> Path:
        return self._path / f"game-{number + 1:0{self._digits}}.json" if self._is_folder else self._path


def _play_series(series: Series, games: int, records: _RecordWriter | None) -> Tally:
    """After Ctrl-C, the games that were finished still count."""
    tally, names = Tally(series), _names(series)
    with suppress(KeyboardInterrupt), progress_bar() as progress:
        for number in progress.track(range(games), total=games, description="playing"):
            played = series.play(number)
            if records is not None:
                seated = (names[seat.player] for seat in played.outcome.seats)
                record = played.replayed().record(names_with_forfeits(seated, played.outcome.forfeits))
                specs = (series.players[seat.player] for seat in played.outcome.seats)
                record = msgspec.structs.replace(
                    record, seating=tuple(map(seating_of_spec, specs, played.player_seeds))
                )
                write_file(records.place_of(number), record.to_json() + "\n")
            tally.add(played)
    return tally


def _names(series: Series) -> list[str]:
    """The players' names, with a number added to any that is repeated."""
    names = [spec.name for spec in series.players]
    return [
        f"{name} #{names[: place + 1].count(name)}" if names.count(name) > 1 else name
        for place, name in enumerate(names)
    ]


def _results(series: Series, tally: Tally) -> dict[str, object]:
    players = [
        {"label": name, "depth": None if spec.text is None else spec.depth}
        | {"wins": totals.wins, "points": totals.points, **asdict(totals.stats)}
        | {"forfeits": [{"game": game, **msgspec.to_builtins(each)} for game, each in totals.forfeits.items()]}
        for name, spec, totals in zip(_names(series), series.players, tally.players, strict=True)
    ]
    return {
        "seed": str(series.seed),  # many JSON readers would round a number of 128 bits
        "settings": msgspec.to_builtins(series.rules),
        "games": tally.games,
        "unfinished": tally.unfinished,
        "forfeited": tally.forfeited,
        "turns": tally.turns,
        "players": players,
        "seat_win_rates": msgspec.to_builtins(tally.seat_win_rates()),
        **start_field(series.start),
    }


def _show_results(series: Series, tally: Tally) -> None:
    headings, games = ["player", "wins", "win rate", "mean points"], tally.games
    rows = [
        [
            name,
            f"{totals.wins:,}",
            percent(totals.wins / games),
            f"{totals.points / stayed:.1f}" if (stayed := games - len(totals.forfeits)) else NOTHING,
        ]
        for name, totals in zip(_names(series), tally.players, strict=True)
    ]
    if any(spec.text is not None for spec in series.players):
        headings += ["depth", "steps each", "out of steps"]
        for row, spec, totals in zip(rows, series.players, tally.players, strict=True):
            row += _thinking_cells(spec, totals.stats)
    print_rules(msgspec.structs.asdict(series.rules))
    if series.start is not None:
        by_seat = tables.seats(tally.seat_win_rates())
        print_out(start_heading(series.start))
        print_table(by_seat.headings, by_seat.rows)
        print_out("")
    print_table(headings, rows)
    print_out(
        f"{counted(games, 'game')}, {tally.unfinished:,} unfinished, {counted(tally.turns // games, 'turn')} a game"
    )
    for name, totals in zip(_names(series), tally.players, strict=True):
        if totals.forfeits:
            _show_forfeits(name, totals.forfeits)
    if tally.forfeited:
        print_out(FORFEITS)


def _show_forfeits(name: str, forfeits: Mapping[int, Forfeit]) -> None:
    print_out(f"{name} forfeited {counted(len(forfeits), 'game')}, in which house played on and could not win for it:")
    for game, forfeit in islice(forfeits.items(), _MOST_FORFEITS_SHOWN):
        print_out(f"  game {game:,}, ply {forfeit.ply}: {forfeit.cause}: it {forfeit.detail}")
    if len(forfeits) > _MOST_FORFEITS_SHOWN:
        print_out(f"  ... and {len(forfeits) - _MOST_FORFEITS_SHOWN:,} more, which --json lists")


def _thinking_cells(spec: PlayerSpec, stats: SearchStats) -> tuple[str, ...]:
    if spec.text is None:
        return (NOTHING,) * 3
    return str(spec.depth), f"{stats.steps // max(stats.decisions, 1):,}", f"{stats.out_of_steps:,}"
