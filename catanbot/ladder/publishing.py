"""Writes the measurements into a checkout: the claims file, and the tables of the docs."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from catanbot.ladder.schedule import SEED
from catanbot.players.shipped.claims import CLAIMS_FILE, Claim, Measurements
from catanbot.players.shipped.entries import shipped_entries
from catanbot.players.shipped.levels import LEVELS, level_for
from catanbot.support.atomic_write import write_file
from catanbot.support.files import BadFile, as_bad_file

CHECKOUT = Path(__file__).parents[2]
CLAIMS, PAGE = Path("catanbot", "players", CLAIMS_FILE), Path("docs", "players.md")

CLAIM_HEADINGS = ("Player", "Against", "Seats", "Games", "Wins", "95% interval")
_START, _END = "<!-- Written by `catanbot ladder`. -->", "<!-- End of what `catanbot ladder` writes. -->"


def is_checkout(root: Path) -> bool:
    """An installed package is never written to."""
    return (root / PAGE).is_file() and (root / "pyproject.toml").is_file()


def publish(measured: Measurements, root: Path) -> None:
    with as_bad_file(root / PAGE):
        page = with_tables((root / PAGE).read_text("utf-8"), measured)
    write_file(root / CLAIMS, msgspec.json.format(msgspec.json.encode(measured), indent=1) + b"\n", overwrite=True)
    write_file(root / PAGE, page, overwrite=True)


def with_tables(page: str, measured: Measurements) -> str:
    marked = re.compile(f"{re.escape(_START)}.*{re.escape(_END)}", re.DOTALL)
    if not marked.search(page):
        raise BadFile(PAGE, f"the tables go between the lines {_START} and {_END}, which are missing")
    return marked.sub(lambda _: "\n\n".join([_START, *_paragraphs(measured), _END]), page)


def claim_cells(claim: Claim) -> tuple[str, ...]:
    interval = f"{claim.low:.1%} to {claim.high:.1%}"
    return claim.player, claim.opponent, str(claim.seats), f"{claim.games:,}", f"{claim.win_rate:.1%}", interval


def _paragraphs(measured: Measurements) -> list[str]:
    players = []
    for entry in shipped_entries():
        cost = measured.costs[entry.name]
        levels = ", ".join(str(level) for level in LEVELS if level_for(level) == entry.name)
        figures = f"{cost.mean_ms:g}", f"{cost.slowest_ms:g}", f"{cost.mean_steps:,}" if cost.mean_steps else ""
        players.append((f"`{entry.name}`", levels, entry.tier, entry.description, *figures))
    claims = ((f"`{player}`", f"`{rival}`", *rest) for player, rival, *rest in map(claim_cells, measured.claims))
    return [
        _table(("Name", "Level", "Tier", "Plays", "Mean ms", "Slowest ms", "Mean steps"), players),
        "Costs are processor time for a decision with more than one option, at a table of four, with\n"
        f"{measured.machine}.",
        _table(CLAIM_HEADINGS, claims),
        "The opponent holds every other seat, so an equal wins 50% with two seats and 25% with four. The rules are\n"
        f"the defaults, and the judgement version is {measured.judgement}. To play a row again:",
        f"```sh\ncatanbot tournament PLAYER AGAINST --field --seats SEATS --games GAMES --seed {SEED}\n```",
    ]


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])
