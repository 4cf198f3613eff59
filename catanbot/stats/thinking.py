"""How far the bots of a comparison or a tuning looked ahead, and how often they ran out of steps."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from catanbot.stats.outcomes import Rotation
from catanbot_runtime.wording import counted


class Thinking(Struct, frozen=True):
    """One bot's totals. `decisions` are those with more than one option."""

    label: str
    depth: int
    decisions: int
    out_of_steps: int


class ThinkingTally:
    def __init__(self) -> None:
        self._decisions: Counter[int] = Counter()
        self._out_of_steps: Counter[int] = Counter()

    def add(self, rotation: Rotation) -> None:
        for game in rotation.games:
            for seat in game.seats:
                self._decisions[seat.player] += seat.decisions
                self._out_of_steps[seat.player] += seat.out_of_steps

    def of(self, player: int, label: str, depth: int) -> Thinking:
        return Thinking(label, depth, self._decisions[player], self._out_of_steps[player])


def depths_sentence(bots: Iterable[Thinking]) -> str | None:
    depths = ", ".join(f"{bot.depth} for {bot.label}" for bot in bots)
    return f"Depths: {depths}." if depths else None


def out_of_steps_sentences(bots: Iterable[Thinking]) -> list[str]:
    return [
        f"{bot.label} ran out of steps in {bot.out_of_steps:,} of {counted(bot.decisions, 'decision')}."
        for bot in bots
        if bot.out_of_steps
    ]
