"""What tuning wins back, and what the champion wins, against the champion of catanbot 0.1.0 at depth 2.

python -m tests.benchmarks.tuning spoilt [SEED]...
python -m tests.benchmarks.tuning champion [GAMES]
"""

import math
import random
import re
import sys
from pathlib import Path

import catanbot
from catanbot.tournaments.reports.wording import percent, rate_interval
from catanbot.tournaments.tuning.rewriting import rewrite
from catanbot.tournaments.tuning.weights import find_weights
from tests.benchmarks.timing import print_machine

FIRST_CHAMPION = Path(__file__).with_name("first_champion.bot").read_text()
MATCH_SEED = 917_300  # no tuning has used it


def win_rate(player, seats, games):
    opponent = catanbot.Bot(FIRST_CHAMPION, depth=2)
    results = catanbot.tournament([player, opponent], field=True, seats=seats, games=games, seed=MATCH_SEED)
    return results.summary.players[0].win_rate


def shown(rate):
    return f"{percent(rate.value)} of {rate.games:,} ({rate_interval(rate)})"


def spoilt(*seeds):
    text = re.sub(" *#.*", "", FIRST_CHAMPION)  # its notes would mark only the numbers of its trades for tuning
    weights = find_weights(text)
    for seed in seeds or (1, 2, 3):
        factors = random.Random(seed)
        values = [weight.value * math.exp(factors.gauss(0, 0.7)) for weight in weights]
        bot = catanbot.Bot(rewrite(text, weights, values).text, depth=2)
        tuning = catanbot.tune(bot, minutes=6, seed=seed)
        print(f"seed {seed}: {len(weights)} weights, {tuning.generations} generations, {tuning.search_games:,} games")
        for seats, games in (2, 2000), (4, 1000):
            before, after = (win_rate(each, seats, games) for each in (bot, catanbot.Bot(tuning.text)))
            won_back = (after.value - before.value) / (1 / seats - before.value)
            print(f"  {seats} seats: {shown(before)}, then {shown(after)}: {won_back:.0%} won back", flush=True)


def champion(games=2400):
    for seats in range(2, 7):
        print(f"{seats} seats: {shown(win_rate('champion', seats, games))}", flush=True)


if __name__ == "__main__":
    print_machine()
    {"spoilt": spoilt, "champion": champion}[sys.argv[1]](*map(int, sys.argv[2:]))
