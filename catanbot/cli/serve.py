"""`catanbot serve`: host bots and tables over HTTP."""

import os
from pathlib import Path
from typing import Annotated, Literal

import typer

from catanbot.cli.agent import Agents, AgentTimeout
from catanbot.cli.arguments import wrong_usage
from catanbot.cli.output import bad_files_reported, print_json, print_out, refuse
from catanbot.engines.choice import Engine
from catanbot.hosting.server import Config, Limits
from catanbot.players.agents.player import DEFAULT_TIMEOUT
from catanbot.support.extras import require_extra

_DEFAULT = Config(data=Path("catanbot-data"))
_LIMITS = _DEFAULT.limits

_PerAddress = Annotated[int, typer.Option(min=0, metavar="N", help="From one address; 0 is no limit.")]


def serve(
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free port.")] = 8000,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name by which clients reach it, as through a proxy. May repeat."),
    ] = None,
    data: Annotated[Path, typer.Option(metavar="FOLDER", help="Holds the games and the bots.")] = Path(_DEFAULT.data),
    policy: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Offer only this registered player. Repeat for more.")
    ] = None,
    default_policy: Annotated[
        str | None, typer.Option(metavar="NAME", help="Plays a seat that names no policy. By default, house.")
    ] = None,
    agents: Agents = None,
    agent_timeout: AgentTimeout = DEFAULT_TIMEOUT,
    allow_seeds: Annotated[
        bool, typer.Option("--allow-seeds", help="Let a table with open seats choose its seed, and so know its dice.")
    ] = False,
    seat_timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="House moves for an open seat after this long, by default.")
    ] = None,
    beat: Annotated[
        float, typer.Option(metavar="SECONDS", help="Beside open seats, bots move on multiples of this time.")
    ] = _DEFAULT.beat,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="W", help="Processes that think and compile. By default, one per core.")
    ] = None,
    engine: Annotated[
        Engine, typer.Option(help="Both play the same moves. Native takes over each bot that has done enough work.")
    ] = _DEFAULT.engine,
    fsync: Annotated[
        bool, typer.Option("--fsync/--no-fsync", help="Sync each move to disk before anybody sees it.")
    ] = _DEFAULT.fsync,
    keep_games_days: Annotated[
        float | None, typer.Option(metavar="DAYS", help="Delete a game this long after its end. By default, never.")
    ] = None,
    keep_bots_days: Annotated[
        float | None, typer.Option(metavar="DAYS", help="Delete a bot this long after its last use. By default, never.")
    ] = None,
    max_body_bytes: Annotated[int, typer.Option(min=1, metavar="N", help="Per request.")] = _LIMITS.body_bytes,
    max_uploads_a_minute: _PerAddress = _LIMITS.uploads_a_minute,
    max_games_a_minute: _PerAddress = _LIMITS.games_a_minute,
    max_stored_bots: Annotated[int, typer.Option(min=0, metavar="N", help="Uploads to keep.")] = _LIMITS.stored_bots,
    max_stored_games: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Keep only the games that ended last. By default, all.")
    ] = _LIMITS.stored_games,
    max_live_tables: Annotated[int, typer.Option(min=0, metavar="N", help="Games in play.")] = _LIMITS.live_tables,
    max_agent_seats: Annotated[int, typer.Option(min=0, metavar="N", help="Running agents.")] = _LIMITS.agent_seats,
    max_streams: Annotated[int, typer.Option(min=0, metavar="N", help="Open event streams.")] = _LIMITS.streams,
    max_tables_per_address: _PerAddress = _LIMITS.tables_per_address,
    max_agent_seats_per_address: _PerAddress = _LIMITS.agent_seats_per_address,
    max_streams_per_address: _PerAddress = _LIMITS.streams_per_address,
    max_idle_seconds: Annotated[
        float, typer.Option(metavar="SECONDS", help="A table that waits this long for a move is abandoned.")
    ] = _LIMITS.idle_seconds,
    max_table_seconds: Annotated[
        float, typer.Option(metavar="SECONDS", help="A table this old is abandoned.")
    ] = _LIMITS.table_seconds,
    log_level: Annotated[
        Literal["info", "warning", "error"], typer.Option(help="Info adds each game, upload and deletion to the log.")
    ] = "warning",
    access_log: Annotated[bool, typer.Option("--access-log", help="Log each request on standard error.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the URL, or the refusal, as JSON.")] = False,
) -> None:
    """Take bots and host tables over HTTP, until stopped.

    The operator's token is CATANBOT_OPERATOR_TOKEN, or else the file operator-token in the data folder.
    """
    try:
        require_extra("server", "the server")
    except ImportError as error:
        refuse("missing_extra", error, as_json=False)
    from catanbot.hosting.server.app import create_app
    from catanbot.hosting.server.logs import log_as_json
    from catanbot.hosting.server.run import is_loopback, listen

    def announce(url: str) -> None:
        if as_json:
            print_json({"url": url})
        else:
            print_out(f"Serving on {url}, with data in {data}. The API is described at {url}/api/openapi.json")

    with wrong_usage():
        limits = Limits(
            body_bytes=max_body_bytes,
            uploads_a_minute=max_uploads_a_minute,
            games_a_minute=max_games_a_minute,
            stored_bots=max_stored_bots,
            stored_games=max_stored_games,
            live_tables=max_live_tables,
            agent_seats=max_agent_seats,
            streams=max_streams,
            tables_per_address=max_tables_per_address,
            agent_seats_per_address=max_agent_seats_per_address,
            streams_per_address=max_streams_per_address,
            idle_seconds=max_idle_seconds,
            table_seconds=max_table_seconds,
        )
        config = Config(
            data=data,
            policies=tuple(policy) if policy else None,
            default_policy=default_policy,
            agents=tuple(agents or ()),
            agent_timeout=agent_timeout,
            hosts=tuple(allow_host or ()) if allow_host or is_loopback(host) else None,
            allow_seeds=allow_seeds,
            seat_timeout=seat_timeout,
            beat=beat,
            workers=workers,
            engine=engine,
            fsync=fsync,
            operator_token=os.environ.get("CATANBOT_OPERATOR_TOKEN") or None,
            keep_games_days=keep_games_days,
            keep_bots_days=keep_bots_days,
            limits=limits,
        )
        app = create_app(config)
    log_as_json(log_level)
    with bad_files_reported(as_json):
        listen(app, host, port, ready=announce, access_log=access_log)
