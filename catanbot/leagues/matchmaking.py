"""Chooses the tables that teach most.

Each is built round the bot about which least is known. Its rivals are drawn at random, and more often the closer the
game would be. Always taking the closest would rate a bot by how it fares against one style. The anchor meets all
alike, since any bias in its rivals would shift every rating.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from math import sqrt
from typing import NamedTuple

import numpy as np

from catanbot.leagues.store import ANCHOR
from catanbot.stats.ratings import Floats
from catanbot.tournaments.fixtures import Fixture
from catanbot_runtime.rng import Shuffler, derive_seed

_HALF_KNOWN = 4.0  # the information at which a rival teaches half of what a settled one does: about 16 even games


class Knowledge(NamedTuple):
    """Each has an entry for every player."""

    strengths: Floats
    information: Floats
    games: Floats


def fixtures(active: Sequence[int], so_far: Knowledge, seats: int, seed: int, first: int) -> Iterator[Fixture]:
    """Endless, from the rotation numbered `first`."""
    # Games teach almost nothing about a bot that always loses. Unless they count for something, it gets them all.
    least = (seats - 1) / seats**2 / 2  # half of what an even game teaches
    odds, known = so_far.strengths[active], np.maximum(so_far.information, least * so_far.games)[active]
    # An error in the anchor is an error in every rating, and their sum is least when it is known this much better.
    needs = np.where(np.array(active) == ANCHOR, sqrt(len(active) - 1), 1.0)
    for index in count(first):
        shuffler, table = Shuffler(seed, f"table {index}"), [int(np.argmin((known + 1) / needs))]
        closeness = 1 if active[table[0]] == ANCHOR else np.sqrt(odds * odds[table[0]]) / (odds + odds[table[0]])
        weights = closeness * (known + 1) / (known + 1 + _HALF_KNOWN)
        while len(table) < seats:
            sat = np.bincount(table, minlength=len(active))
            running = np.cumsum(weights * (sat == sat.min()))  # nobody has a second seat until all have one
            table.append(int(np.searchsorted(running, running[-1] * shuffler.below(1 << 32) / (1 << 32), side="right")))
        shares = odds[table] / odds[table].sum()
        np.add.at(known, table, seats * np.maximum(shares * (1 - shares), least))
        yield Fixture(tuple(active[place] for place in shuffler.shuffled(table)), derive_seed(seed, "rotation", index))
