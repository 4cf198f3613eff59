"""Times a player's decisions. It uses processor time, which other work on the machine hardly changes."""

import platform
from pathlib import Path
from time import process_time

from loky import cpu_count

from catanbot.ladder.schedule import SEED
from catanbot.players.bot import Bot
from catanbot.players.house import HousePlayer
from catanbot.players.shipped.claims import Cost
from catanbot.players.spec import PlayerSpec
from catanbot_runtime.game.game import Game
from catanbot_runtime.rng import derive_seed

_SEATS = 4


def cost_of(name: str, games: int = _SEATS) -> Cost:
    """Plays against house players, from each seat in turn."""
    seconds, steps = [], []
    for number in range(games):
        game, seat = Game(_SEATS, derive_seed(SEED, "cost", number)), number % _SEATS
        player, house = PlayerSpec.registered(name).build(number), HousePlayer(number)
        while not game.over:
            view, start = game.view(game.to_act), process_time()
            assert view.decision is not None
            if view.seat != seat or len(view.decision.options) == 1:
                game.apply(view.seat, house.choose(view))
                continue
            choice = player.decide(view) if isinstance(player, Bot) else None
            answer = player.choose(view) if choice is None else choice.index
            seconds.append(process_time() - start)
            steps += [] if choice is None else [choice.steps]
            game.apply(seat, answer)
    mean_steps = sum(steps) // len(steps) if steps else None
    return Cost(_in_ms(sum(seconds) / len(seconds)), _in_ms(max(seconds)), mean_steps, len(seconds))


def machine() -> str:
    python = f"{platform.python_implementation()} {platform.python_version()}"
    return f"{python} on {platform.system()}, {_processor()}, {cpu_count()} cores"


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.exists() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(models, platform.processor() or platform.machine())


def _in_ms(seconds: float) -> float:
    """Rounds to two significant digits, since timings vary by more than that."""
    return float(f"{1000 * seconds:.2g}")
