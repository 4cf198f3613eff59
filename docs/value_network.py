"""Trains a small value network on exported games, seats it in the search, and measures it against `house`.

The games have two seats and no offers. It needs the extra `research` and scikit-learn.
Run it in an empty folder, since it writes its files there.
"""

import os
import re
import subprocess
import sys
from functools import cache
from hashlib import sha256
from pathlib import Path

import numpy as np
from pyarrow import parquet

import catanbot
from catanbot.env import FEATURES

WEIGHTS = Path("value_network.npz")

# What two seats have, without the map and without whose move it is. So the network judges a position as a formula does.
_USED = re.compile(r"(dev|seats\.[01])\.(?!present|current|to_act|accepted|discards_left|new_dev_cards)")
COLUMNS = [column for column, name in enumerate(FEATURES) if _USED.match(name)]


def run_catanbot(arguments: str) -> None:
    # Workers import this module. There is one for each core, so NumPy's own threads would only slow them.
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent), "OMP_NUM_THREADS": "1"}
    subprocess.check_call([sys.executable, "-m", "catanbot", *arguments.split()], env=environment)


def export_games(games: int) -> None:
    """Only the ends of turns. Earlier in a turn, the cards for a city would look as good as the city."""
    catanbot.tournament(["champion", "champion:depth=1"], games=games, seed=1, max_offers=0, out="games.db")
    run_catanbot("export games.db decisions.parquet --decisions --move end_turn --every 2 --overwrite")


def read_decisions() -> tuple[np.ndarray, np.ndarray]:
    inputs, wins = [], []
    for batch in parquet.ParquetFile("decisions.parquet").iter_batches(4096, columns=["observation", "won"]):
        observations = batch["observation"].flatten().to_numpy().reshape(len(batch), len(FEATURES))
        inputs.append(observations[:, COLUMNS])
        wins.append(batch["won"].to_numpy(zero_copy_only=False))
    return np.concatenate(inputs).astype(np.float32), np.concatenate(wins)


def train() -> None:
    from sklearn.neural_network import MLPClassifier  # a worker that only plays need not load it

    inputs, wins = read_decisions()
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 0.1
    inputs = (inputs - mean) / spread
    network = MLPClassifier([32], alpha=0.1, batch_size=1024, learning_rate_init=0.003, random_state=1)
    for epoch in range(8):
        network.set_params(batch_size=1024 << epoch // 2)  # larger batches let the weights settle
        network.partial_fit(inputs, wins, classes=[False, True])
    print(f"trained on {len(wins):,} positions, to a loss of {network.loss_:.3f}")
    np.savez(WEIGHTS, mean, spread, *network.coefs_, *network.intercepts_)


class ValueNetwork:
    """An evaluator: it takes a batch of observations, and gives each one's chance to win."""

    def __call__(self, batch: dict[str, np.ndarray]) -> np.ndarray:
        mean, spread, first, second, first_bias, second_bias = _weights()
        hidden = np.maximum((batch["observation"][:, COLUMNS] - mean) / spread @ first + first_bias, 0)
        return 0.5 + 0.5 * np.tanh((hidden @ second + second_bias) / 2)

    @property
    def fingerprint(self) -> str:
        """So that a stored tournament does not go on with other weights."""
        return sha256(b"".join(each.tobytes() for each in _weights())).hexdigest()[:16]


@cache
def _weights() -> list[np.ndarray]:
    with np.load(WEIGHTS) as arrays:
        return list(arrays.values())


evaluate = ValueNetwork()


if __name__ == "__main__":
    training_games, measured_games = map(int, sys.argv[1:] or (48_000, 1_000))
    export_games(training_games)
    train()
    player = "mcts:evaluator=value_network:evaluate,simulations=64"
    run_catanbot(f"tournament {player} house --games {measured_games} --max-offers 0 --seed 3")
