"""A match in Catanatron's engine: one player of ours against one kind of its own, with the seats rotating."""

import random
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from typing import Self

from catanbot.arena import catanatron_compat
from catanbot.arena.catanatron_compat import PeerAction, PeerGame, PeerPlayer
from catanbot.arena.player_adapter import PlayerAdapter
from catanbot.engines.choice import Engine
from catanbot.players.spec import PlayerSpec
from catanbot.support.process_pool import in_order
from catanbot.tournaments.run.pools import open_pool
from catanbot_runtime.rng import derive_seed


@dataclass(slots=True)
class Timing:
    """A player's processor time. All of it counts, and is divided among the decisions with more than one action."""

    decisions: int = 0
    seconds: float = 0.0
    longest_wait: float = 0.0  # wall-clock time, since AlphaBeta cuts a search short after 20 seconds

    def __iadd__(self, other: Self) -> Self:
        self.decisions += other.decisions
        self.seconds += other.seconds
        self.longest_wait = max(self.longest_wait, other.longest_wait)
        return self

    @property
    def milliseconds_a_decision(self) -> float:
        return 1000 * self.seconds / max(self.decisions, 1)


@dataclass(slots=True)
class Score:
    """Our player's totals over any number of games. As everywhere, an unfinished game counts as not won."""

    games: int = 0
    wins: int = 0
    unfinished: int = 0
    unmapped: int = 0
    ours: Timing = field(default_factory=Timing)
    theirs: Timing = field(default_factory=Timing)

    def __iadd__(self, other: Self) -> Self:
        self.games += other.games
        self.wins += other.wins
        self.unfinished += other.unfinished
        self.unmapped += other.unmapped
        self.ours += other.ours
        self.theirs += other.theirs
        return self


@dataclass(frozen=True, slots=True)
class ArenaMatch:
    player: PlayerSpec
    opponent: catanatron_compat.Opponent
    seats: int
    seed: int
    engine: Engine = "native"

    def rotations(self, count: int, workers: int = 1) -> Iterator[Score]:
        """Each rotation's score, in order. Raises `MissingPeer` before any game is played."""
        catanatron_compat.opponent_class(self.opponent)
        jobs = (partial(self.play_rotation, number) for number in range(count))
        with open_pool(workers) as pool, closing(in_order(pool, jobs)) as scores:
            yield from scores

    def play_rotation(self, number: int) -> Score:
        """One board, with our player in each seat in turn."""
        score = Score()
        with ExitStack() as stack:
            stack.callback(random.setstate, random.getstate())  # Catanatron seeds Python's global generator
            for seat in range(self.seats):
                score += self._play(derive_seed(self.seed, "arena", number), seat)
        return score

    def _play(self, seed: int, seat: int) -> Score:
        game = new_game(self.opponent, self.seats, seed)
        adapter = PlayerAdapter(self.player.build(derive_seed(seed, "player"), engine=self.engine), game, seat)
        colour, score = game.state.colors[seat], Score(games=1)

        def decide(seated: PeerPlayer, game: PeerGame, playable: Sequence[PeerAction]) -> object:
            decider, timing = (adapter, score.ours) if seated.color == colour else (seated, score.theirs)
            used, asked = time.process_time(), time.monotonic()
            action = decider.decide(game, playable)
            timing += Timing(len(playable) > 1, time.process_time() - used, time.monotonic() - asked)
            return action

        winner = game.play(decide_fn=decide)
        score.wins, score.unfinished, score.unmapped = int(winner == colour), int(winner is None), adapter.unmapped
        return score


def new_game(opponent: catanatron_compat.Opponent, seats: int, seed: int) -> PeerGame:
    """Fills every seat with the opponent, since Catanatron shuffles them. Our player then decides for one."""
    catanatron, seated = catanatron_compat.catanatron(), catanatron_compat.opponent_class(opponent)
    return catanatron.Game([seated(colour) for colour in list(catanatron.Color)[:seats]], seed=seed)
