"""The reports that programs read: JSON and CSV."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

import msgspec

from catanbot.stats.summary import Standing, Style, Summary
from catanbot_compiler.diagnostics.excerpt import printable
from catanbot_runtime.game.view import View

# A spreadsheet runs a cell that starts with one of these, quoted or not. Some also take the full-width forms.
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")

_RATE_COLUMNS = {"wins": "wins", "win_rate": "value", "win_rate_low": "low", "win_rate_high": "high"}
_RATING_COLUMNS = {"rating": "value", "rating_low": "low", "rating_high": "high", "rating_group": "group"}
_PLAIN_COLUMNS = ("games", "unfinished", "par")
_EFFORT_COLUMNS = ("decisions", "steps", "out_of_steps")
_FIGURES = *_PLAIN_COLUMNS, *_RATE_COLUMNS, *_RATING_COLUMNS, *Style.__struct_fields__, *_EFFORT_COLUMNS
_FIRST_HEADINGS = "player", *_FIGURES, "forfeits"
_HEADINGS = *_FIRST_HEADINGS, "depth"  # new ones go last, for programs that read columns by their place


def json_report(summary: Summary, about: Mapping[str, object] | None = None) -> str:
    """One line of ASCII with the fields of the `Summary`, after those of `about`, such as the seed."""
    return json.dumps({**(about or {}), **msgspec.to_builtins(summary)}, allow_nan=False)


def start_field(start: View | None) -> dict[str, object]:
    """Only the results of games from a position have it."""
    return {} if start is None else {"start": json.loads(start.to_json())}


def finding_as_json(finding: msgspec.Struct, seed: int) -> str:
    """One line of ASCII with all the fields that are not bytes, and with `str(finding)` as `sentence`."""
    fields = {name: value for name, value in msgspec.structs.asdict(finding).items() if not isinstance(value, bytes)}
    # Many JSON readers would round a number of 128 bits.
    fields |= {"seed": str(seed), "sentence": str(finding)}
    return json.dumps(msgspec.to_builtins(fields, enc_hook=dict), allow_nan=False)


def csv_report(summary: Summary) -> str:
    """A row for each player, best first. A figure that is not known is empty."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(_HEADINGS)
    writer.writerows(map(_row, summary.ranked()))
    return text.getvalue()


def is_csv_report(lines: Iterable[str]) -> bool:
    """Whether the headings are those of some release's report, and every row has a label and then only its figures."""
    rows: Iterator[Sequence[object]] = filter(None, csv.reader(lines, quoting=csv.QUOTE_NONNUMERIC))
    try:
        headings = tuple(next(rows, ()))
        return headings in (_FIRST_HEADINGS, _HEADINGS) and all(_is_row(row, len(headings)) for row in rows)
    except (ValueError, csv.Error):  # such as text without quotes
        return False


def _is_row(cells: Sequence[object], width: int) -> bool:
    match cells:
        case [str(label), float(), *figures] if label and len(cells) == width:
            return all(isinstance(figure, float) or figure == "" for figure in figures)
    return False


def _row(standing: Standing) -> list[object]:
    sources = (
        (standing, _PLAIN_COLUMNS),
        (standing.win_rate, _RATE_COLUMNS.values()),
        (standing.rating, _RATING_COLUMNS.values()),
        (standing.style, Style.__struct_fields__),
        (standing, _EFFORT_COLUMNS),
    )
    figures = (None if source is None else getattr(source, name) for source, names in sources for name in names)
    forfeits = sum(each.count for each in standing.forfeits)
    return [_as_plain_text(standing.label), *figures, forfeits, standing.depth]


def _as_plain_text(label: str) -> str:
    text = printable(label)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
