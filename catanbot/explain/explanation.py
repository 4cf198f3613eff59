"""An explanation as data, and as text."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from catanbot_runtime.formats.codec import encode
from catanbot_runtime.model.moves import Discard, Option
from catanbot_runtime.model.turn_state import DecisionKind
from catanbot_runtime.search.root import Choice

_WIDEST_TERM = 60
_FALLBACKS = {
    "shallower": "It ran out of steps in a deeper look, and played the best move of the last look it finished.",
    "partial": "It ran out of steps, and played the best of the moves it had judged.",
    "house": "It ran out of steps before it had judged a move, so the house player chose.",
}


class Share(Struct, frozen=True):
    """One let or top-level term. `start` and `end` are its offsets in the bot's text.

    In a score, `value` is the seat's own at the end of the line, `added` is how much the option changed that, and
    `rival_added` is the same change for the best rival. In a part there is only a `value`.
    """

    text: str
    start: int
    end: int
    is_let: bool
    value: float
    added: float | None = None
    rival_added: float | None = None


class RankedOption(Struct, frozen=True):
    """An option as the bot saw it. One that was not judged has no `value`, nor any of the fields after it but `wins`.

    A move's value is the margin that it leads to, a trade's is the change in margin, and a discard's is the margin that
    throwing the card loses. A `part` replaces these. Scores and shares are means over chance, while `line` and
    `best_rival` follow the likeliest outcome.
    """

    index: int
    option: Option
    words: str
    value: float | None = None
    is_trade: bool = False
    line: tuple[str, ...] = ()
    own_score: float | None = None
    best_rival_score: float | None = None
    best_rival: int | None = None
    best_rival_before: int | None = None  # where it is another seat, `rival_added` compares the two
    shares: tuple[Share, ...] = ()
    part: str | None = None
    default: float | None = None
    part_shares: tuple[Share, ...] = ()
    wins: bool = False


class Explanation(Struct, frozen=True):
    """`options` lists all the decision's options: the chosen one first, and the rest best first."""

    seat: int
    ply: int
    kind: DecisionKind
    choice: Choice
    options: tuple[RankedOption, ...]
    overruled: bool = False  # by the guard; the formula's own choice is then among the best of the rest

    def to_json(self) -> str:
        return encode(self)

    def lines(self, top: int = 10, detailed: int = 3) -> Iterator[str]:
        """The `top` options, with the details of the first `detailed` of them."""
        yield f"Seat {self.seat} at ply {self.ply}, {self.kind}: {self.options[0].words}"
        for rank, option in enumerate(self.options[:top], start=1):
            if rank <= detailed + 1:
                yield ""
            yield from option_lines(rank, option, detailed=rank <= detailed)
        if len(self.options) > top:
            yield f"    ... and {len(self.options) - top} more"
        yield ""
        if len(self.options) == 1:
            yield "It was the only option, and cost no steps."
        elif self.options[0].wins:
            yield "A certain win is played at once, whatever the formula says, and costs no steps."
        else:
            yield f"{self.choice.steps:,} steps used; finished depth {self.choice.depth}."
        if self.overruled:
            yield "The guard overruled the formula, to take a certain win or to avoid a blunder."
        if self.choice.fallback:
            yield _FALLBACKS[self.choice.fallback]

    def __str__(self) -> str:
        return "\n".join(self.lines())


def option_lines(rank: int, option: RankedOption, *, detailed: bool) -> Iterator[str]:
    if option.value is None:
        yield f"{rank:2}. {option.words}: {'wins the game' if option.wins else 'not judged'}"
        return
    value = f"trade value {_figure(option.value, '+')}" if option.is_trade else f"value {_figure(option.value)}"
    if isinstance(option.option, Discard):
        value = f"worth {_figure(option.value)} to keep"
    default = "" if option.default is None else f" by its {option.part} part (default {_figure(option.default)})"
    yield f"{rank:2}. {option.words}: {value}{default}"
    if not detailed:
        return
    if option.line:
        yield f"    then: {'; '.join(option.line)}"
    if option.own_score is not None and option.best_rival_score is not None:
        rival = f"seat {option.best_rival}"
        if option.best_rival_before != option.best_rival:
            rival += f", in place of seat {option.best_rival_before}"
        yield f"    own score {_figure(option.own_score)}, best rival's {_figure(option.best_rival_score)} ({rival})"
    yield from _table(("score", "value", "added", "to rival"), option.shares)
    yield from _table((f"{option.part} part", "value"), option.part_shares)


def _table(headings: Sequence[str], shares: Sequence[Share]) -> Iterator[str]:
    rows = [headings] if shares else []
    for share in shares:
        text = f"let {share.text}" if share.is_let else share.text
        changes = (_figure(change, "+") if change else "" for change in (share.added, share.rival_added))
        label = text if len(text) <= _WIDEST_TERM else f"{text[: _WIDEST_TERM - 3]}..."
        rows.append((label, _figure(share.value), *changes)[: len(headings)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for label, *figures in rows:
        yield "  ".join(["    ", label.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]).rstrip()


def _figure(number: float, sign: str = "") -> str:
    """Two decimals, unless that would hide the number or run off the line."""
    return f"{number:{sign},.2f}" if not number or 0.005 <= abs(number) < 1e12 else f"{number:{sign}.2g}"
