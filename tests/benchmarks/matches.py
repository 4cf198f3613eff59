"""Two players, one against one, each board and dice stream played from both seats."""

from statistics import NormalDist

from catanbot import Game
from catanbot_runtime.rng import derive_seed
from tests.support.games import played_out


def report_match(name, make_first, make_second, games):
    """The seeds come from the match's name, so no other run has seen them."""
    shares = []
    for pair in range(games // 2):
        seed = derive_seed(pair, name)
        players = make_first(derive_seed(seed, "first")), make_second(derive_seed(seed, "second"))
        wins = [played_out(Game(2, seed), *players[:: 1 - 2 * seat]).winner == seat for seat in (0, 1)]
        shares.append(sum(wins) / 2)
    low, high = _interval(shares)
    print(f"{name}: {sum(shares) / len(shares):.1%} of {2 * len(shares):,} games ({low:.1%} to {high:.1%})", flush=True)


def _interval(shares):
    """Wilson's 95% interval, for as many independent games as would give the pairs' own spread."""
    spread, z = NormalDist.from_samples(shares), NormalDist().inv_cdf(0.975)
    rate = spread.mean
    size = len(shares) * (rate * (1 - rate) / spread.variance if spread.variance else 1)
    centre = (rate + z * z / (2 * size)) / (1 + z * z / size)
    reach = z * (rate * (1 - rate) / size + z * z / (4 * size * size)) ** 0.5 / (1 + z * z / size)
    return centre - reach, centre + reach
