"""Loaders of the conformance data in `tests/conformance`."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[1] / "conformance"


@dataclass(frozen=True)
class Accepted:
    """`results[position][seat]` is the score's `[value, steps]`."""

    name: str
    text: str
    max_steps: int
    results: dict[str, list[list[float]]]


@dataclass(frozen=True)
class Refused:
    """`offsets` are all that are acceptable, or `None` where the row leaves that open."""

    name: str
    text: str
    code: str
    offsets: list[int] | None
    like: str | None = None


@cache
def accepted() -> tuple[Accepted, ...]:
    return tuple(
        Accepted(
            name=row.get("name") or Path(row["file"]).stem,
            text=row["text"] if "text" in row else _read(ROOT / row["file"]),
            max_steps=row["max_steps"],
            results=row["results"],
        )
        for row in _rows("accepted.jsonl")
    )


@cache
def refused() -> tuple[Refused, ...]:
    return tuple(Refused(**row) for row in _rows("refused.jsonl"))


def positions() -> dict[str, dict]:
    """Each position's JSON form by its name, as `p03`. Read afresh, so a test may change its copy."""
    return {path.stem: json.loads(_read(path)) for path in sorted(ROOT.glob("positions/*.json"))}


def bots() -> dict[str, str]:
    """Each whole bot's text by its name, as `yardstick`."""
    return {path.stem: _read(path) for path in sorted(ROOT.glob("bots/*.bot"))}


def row_id(row: Accepted | Refused) -> str:
    """For `pytest.mark.parametrize(..., ids=row_id)`."""
    return row.name


def _rows(name: str) -> list[dict]:
    return [json.loads(line) for line in _read(ROOT / name).split("\n") if line]


def _read(path: Path) -> str:
    return path.read_bytes().decode("utf-8")
