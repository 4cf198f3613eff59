"""Formats figures for people to read."""

from collections.abc import Mapping

from catanbot.stats.gain import Gain
from catanbot.stats.summary import Rate, Rating, Summary
from catanbot_runtime.game.rule_options import DEFAULT_OPTIONS
from catanbot_runtime.game.view import View
from catanbot_runtime.wording import counted

NOTHING = "-"
FORFEITS = "A forfeited game is lost for the player that forfeited, and counts for the others as any game does."


def percent(share: float | None) -> str:
    return NOTHING if share is None else f"{share:.1%}"


def equal_wins(par: float, unfinished: int) -> str:
    return f"an equal wins {percent(par)}{' if all finish' if unfinished else ''}"


def rate_interval(rate: Rate | None) -> str:
    return NOTHING if rate is None else f"{100 * rate.low:.1f} to {rate.high:.1%}"


def gain_text(gain: Gain) -> str:
    return f"{100 * gain.value:+.1f} points ({100 * gain.low:+.1f} to {100 * gain.high:+.1f})"


def elo(value: float) -> str:
    return f"{round(value):+d}" if round(value) else "0"


def rating_interval(rating: Rating | None) -> str:
    if rating is None:
        return NOTHING
    if rating.low is None:
        return "unknown" if rating.high is None else f"below {elo(rating.high)}"
    return f"above {elo(rating.low)}" if rating.high is None else f"{elo(rating.low)} to {elo(rating.high)}"


def rules_heading(settings: Mapping[str, object]) -> list[str]:
    """A line for the rules that are not the standard ones, and a line for a given board."""
    changed = {name: value for name, value in settings.items() if value != DEFAULT_OPTIONS.get(name, value)}
    board = changed.pop("board", None)
    rules = ", ".join(name.replace("_", " ") + f" {value}" * (value is not True) for name, value in changed.items())
    return [f"{label}: {text}" for label, text in (("rules", rules), ("board", board)) if text]


def start_heading(start: View) -> str:
    moment = f"turn {start.turn:,}" if start.turn else "the opening"
    return f"From a position in {moment}, as seat {start.seat} sees it, with seat {start.to_act} to act"


def overview(summary: Summary) -> str:
    if not summary.games:
        return "No games were played."
    length = "" if summary.mean_turns is None else f", {counted(round(summary.mean_turns), 'turn')} a finished game"
    return (
        f"{counted(summary.games, 'game')} of {summary.seats} seats in {counted(summary.rotations, 'rotation')}, "
        f"{summary.unfinished:,} unfinished{length}."
    )
