"""`catanbot workshop`: write, watch, question, play and measure a bot in the browser."""

import logging
import webbrowser
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path
from threading import Thread
from typing import Annotated
from urllib.parse import urlsplit

import typer

from catanbot.cli.arguments import wrong_usage
from catanbot.cli.output import bad_files_reported, print_json, print_out, refuse
from catanbot.cli.run_options import EngineOption
from catanbot.hosting.server.config import LOOPBACK_HOSTS, checked_host
from catanbot.support.extras import require_extra


def workshop(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets other devices in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free port.")] = 8642,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="This computer's name or address, as other devices know it. May repeat."),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Holds your bots and games. By default, in your settings folder."),
    ] = None,
    engine: EngineOption = "native",
    browser: Annotated[bool, typer.Option("--browser/--no-browser", help="Open the workshop in the browser.")] = True,
    as_json: Annotated[bool, typer.Option("--json", help="Print the link, or the refusal, as JSON.")] = False,
) -> None:
    """Write, play, study, measure and tune a bot in the browser."""
    try:
        require_extra("server", "the workshop", "markdown_it", "segno")
    except ImportError as error:
        refuse("missing_extra", error, as_json=False)
    from catanbot.hosting.server.run import listen
    from catanbot.hosting.workshop.app import create_workshop
    from catanbot.hosting.workshop.state import launch_key, owner_key

    folder = data or Path(typer.get_app_dir("catanbot"), "workshop")
    with wrong_usage("--allow-host"):
        shared = list(map(checked_host, allow_host or ()))
    with wrong_usage("--host"):
        home = checked_host(host)
    if (address := _address(home)) and address.is_unspecified:
        if not shared:
            advice = "add this computer's address on your network, as in --allow-host 192.168.1.20"
            raise typer.BadParameter(f"other devices need a name to reach it by; {advice}", param_hint="--host")
        home = "127.0.0.1" if address.version == 4 else "::1"
    elif home not in (*LOOPBACK_HOSTS, *shared):
        shared.append(home)
    app = create_workshop(folder, shared, engine=engine)

    def announce(url: str) -> None:
        # The key is in the URL's fragment, which a browser never sends in a request.
        names = (f"[{name}]" if ":" in name else name for name in dict.fromkeys([home, *shared]))
        origins = [f"http://{name}:{urlsplit(url).port}" for name in names]
        own, *others = (f"{origin}/#/key/{owner_key(app)}" for origin in origins)
        if as_json:
            print_json({"url": own, "shared_urls": others})
        else:
            print_out(f"The workshop is open at {own}", *(f"On your other devices: {link}" for link in others))
            if others and host in LOOPBACK_HOSTS:
                print_out("It listens on this computer only. To let other devices in, add --host 0.0.0.0.")
            print_out("Keep the link to yourself: friends get their own under Play.")
            print_out(f"Your bots and games are kept in {folder}. Press Ctrl-C to close the workshop.")
        if browser:
            link = f"{origins[0]}/#/launch/{launch_key(app)}"
            Thread(target=webbrowser.open, args=(link,), daemon=True).start()  # `open` blocks with some browsers

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    with bad_files_reported(as_json):
        listen(app, host.strip("[]"), port, ready=announce)


def _address(name: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        return ip_address(name)
    return None
