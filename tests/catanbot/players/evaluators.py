"""Learned evaluators, written by hand."""

import numpy as np

import catanbot
from catanbot.env import FEATURES

_WEIGHTS = {"points": 30, "pips": 2, "blocked_pips": -1, "sites": 4, "cards": 2, "dev_cards": 7, "road_length": 1}


def _weights(place):
    parts = (name.split(".") for name in FEATURES)
    return np.array([_WEIGHTS.get(each[2], 0) if each[:2] == ["seats", str(place)] else 0 for each in parts])


_LEAD = _weights(0) - _weights(1)
_USED = np.flatnonzero(_LEAD)


def lead(batch):
    margin = batch["observation"][:, _USED] @ _LEAD[_USED]
    return 0.5 + 0.5 * margin / (60 + np.abs(margin))


def player(seed):
    return catanbot.player("mcts", seed, evaluator=lead, simulations=16)
