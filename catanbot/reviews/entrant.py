"""The review of many games of one entrant: which kinds of decision cost it most."""

import os
from functools import partial
from math import fsum
from pathlib import Path
from typing import NamedTuple, get_args

from msgspec import Struct
from scipy.special import stdtrit

from catanbot.players.spec import PlayerSpec
from catanbot.reviews.decisions import Topic, decisions_in, steps_of
from catanbot.reviews.limits import DEFAULT_GAMES, DEFAULT_PLAYOUTS
from catanbot.reviews.running import ReviewProgress, checked, open_runner
from catanbot.reviews.verdicts import Contest, Verdict, contest_for, settle, unbiased_loss
from catanbot.stats.estimate import mean_of
from catanbot.stats.gain import Gain
from catanbot.stats.intervals import CONFIDENCE
from catanbot.support.files import BadFile
from catanbot.tournaments.entrants import PlayerArgument
from catanbot.tournaments.reports.data import finding_as_json
from catanbot.tournaments.store.reader import Reader, open_reader
from catanbot_runtime.arguments import checked_count
from catanbot_runtime.game.record import Record
from catanbot_runtime.rng import Shuffler, derive_seed
from catanbot_runtime.wording import counted

_TOPICS: tuple[Topic, ...] = get_args(Topic)
_PLAYOUTS_PER_ROUGH_ONE = 32  # the sums take a rough count of each decision, and only the examples a full one
_TRIES_FOR_AN_EXAMPLE = 3


class Example(Struct, frozen=True):
    game: int
    verdict: Verdict


class TopicCost(Struct, frozen=True):
    topic: Topic
    cost: Gain  # the chance to win that better moves would add, in an average game
    example: Example | None  # None if no better move of this kind was found


class EntrantReview(Struct, frozen=True):
    """`topics` has the clear costs first, and the greatest first. `str` gives a sentence."""

    player: str
    entrant: str
    seed: int
    playouts: int
    games: tuple[int, ...]  # the numbers of those that were sampled
    topics: tuple[TopicCost, ...]

    def to_json(self) -> str:
        return finding_as_json(self, self.seed)

    def __str__(self) -> str:
        games, (first, *others) = counted(len(self.games), "game"), self.topics
        clear = ["the robber" if each.topic == "robber" else each.topic for each in self.topics if each.cost.low > 0]
        if not clear:
            return f"In {games}, no kind of decision clearly cost {self.entrant} anything."
        if all(first.cost.low > other.cost.high for other in others):
            return f"In {games}, {self.entrant} lost most on {clear[0]}."
        return f"In {games}, {self.entrant} clearly lost on {', and on '.join(clear)}. More games may settle the order."


class _Loss(NamedTuple):
    game: int
    contest: Contest
    value: float


def review_entrant(
    player: PlayerArgument,
    path: str | os.PathLike[str],
    entrant: str,
    *,
    games: int = DEFAULT_GAMES,
    seed: int | None = None,
    playouts: int = DEFAULT_PLAYOUTS,
    workers: int | None = None,
    progress: ReviewProgress | None = None,
) -> EntrantReview:
    """Sample at most `games` games of the entrant with that label in a tournament's file, and add up its losses."""
    games = checked_count("games", games, 2)
    label, spec, seed, playouts = checked(player, seed, playouts)
    with open_reader(Path(path)) as stored:
        seats = _sample(stored, entrant, games, seed)
        records = {game: stored.record(game) for game in seats}
    seeds, samples = {game: derive_seed(seed, "game", game) for game in seats}, playouts // _PLAYOUTS_PER_ROUGH_ONE
    jobs = [partial(_losses_in, spec, game, records[game], seat, seeds[game], samples) for game, seat in seats.items()]
    with open_runner(workers, len(jobs) + len(_TOPICS), progress) as runner:
        losses = [loss for found in runner.run(jobs) for loss in found]
        by_topic = [[loss for loss in losses if loss.contest.topic == topic] for topic in _TOPICS]
        examples = runner.run([partial(_example, spec, _worst(each), seeds, playouts) for each in by_topic])
    quantile = float(stdtrit(len(seats) - 1, (1 + CONFIDENCE) / 2))
    topics = []
    for topic, its_losses, example in zip(_TOPICS, by_topic, examples, strict=True):
        by_game = [fsum(loss.value for loss in its_losses if loss.game == game) for game in seats]
        topics.append(TopicCost(topic, mean_of(by_game).interval(quantile), example))
    topics.sort(key=lambda each: (each.cost.low <= 0, -each.cost.value))
    return EntrantReview(label, entrant, seed, playouts, tuple(seats), tuple(topics))


def _sample(stored: Reader, entrant: str, games: int, seed: int) -> dict[int, int]:
    """The entrant's seat in each sampled game. After a forfeit, the moves of a seat are not its own."""
    seats: dict[int, int] = {}
    for game, seat in Shuffler(seed, "games").shuffled(stored.seats_of(stored.player_labelled(entrant))):
        if len(seats) == games:
            break
        if all(forfeit.seat != seat for forfeit in stored.outcome(game).forfeits):
            seats[game] = seat
    if len(seats) < 2:
        raise BadFile(
            stored.path, f"{entrant} played {counted(len(seats), 'game')} to the end in it; a review needs two"
        )
    return dict(sorted(seats.items()))


def _losses_in(spec: PlayerSpec, game: int, record: Record, seat: int, seed: int, playouts: int) -> list[_Loss]:
    decisions = decisions_in(steps_of(record), record.events)
    contests = filter(None, (contest_for(spec, each, seed) for each in decisions if each[0].view.seat == seat))
    return [_Loss(game, each, unbiased_loss(spec, each, seed, playouts)) for each in contests]


def _worst(losses: list[_Loss]) -> list[_Loss]:
    return sorted(losses, key=lambda loss: -loss.value - loss.contest.short_gap)[:_TRIES_FOR_AN_EXAMPLE]


def _example(spec: PlayerSpec, worst: list[_Loss], seeds: dict[int, int], playouts: int) -> Example | None:
    """The first that proves to be a mistake, or else the likeliest."""
    tried = []
    for loss in worst:
        tried.append(Example(loss.game, settle(spec, loss.contest, seeds[loss.game], playouts)))
        if tried[-1].verdict.is_mistake:
            return tried[-1]
    likely = (example for example in tried if example.verdict.loss.value > 0)
    return max(likely, key=lambda example: example.verdict.loss.low, default=None)
