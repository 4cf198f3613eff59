"""Plackett-Luce ratings: each seat wins in proportion to its player's strength. Only who won counts."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from math import asinh, log, sqrt

import choix
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csgraph, csr_array, diags_array

from catanbot.stats.intervals import Z, design_effect
from catanbot.stats.summary import Rating

Floats = NDArray[np.float64]
Truths = NDArray[np.bool_]

ELO_PER_LOGIT = 400 / log(10)

# The prior: each player wins half a game and loses half against one extra player. That keeps every rating finite.
_PRIOR_WINS = 0.5
_LEAST_SHARE_OF_MEAN_INFORMATION = 0.1
_TOLERANCE, _ROUGH_TOLERANCE = 1e-9, 0.05
_MOST_ITERATIONS = 300  # reached when a gap has no bound, so that the prior alone sets its size


class RatingTally:
    """Records who sat and who won in each rotation, in four bytes a game."""

    def __init__(self, players: int) -> None:
        self.players, self._seats = players, 0  # more players may join later
        self._rows = array("H")

    def add(self, table: Sequence[int], wins: Mapping[int, int]) -> None:
        """`table` has a player for each seat, and `wins` counts a rotation's wins by player."""
        self._seats, table, unclaimed = len(table), sorted(table), dict(wins)
        self._rows.extend(table)
        self._rows.extend(unclaimed.pop(player, 0) for player in table)

    def ratings(self) -> dict[int, Rating]:
        """Each player's rating. Players that met nobody in a game that someone won are left out."""
        if not self._rows:
            return {}
        seated, won = self._matrices()
        ratings: dict[int, Rating] = {}
        for group, members in enumerate(_connected_groups(seated, won)):
            ratings.update(zip(members.tolist(), _fit_of(members, seated, won).ratings(group), strict=True))
        return ratings

    def anchored_ratings(self, anchor: int) -> dict[int, Rating]:
        """With that player at 0. Players that no games connect to it are left out."""
        if self._rows:
            seated, won = self._matrices()
            for members in _connected_groups(seated, won):
                if anchor in members:
                    ratings = _fit_of(members, seated, won).anchored_ratings(members.tolist().index(anchor))
                    return dict(zip(members.tolist(), ratings, strict=True))
        return {}

    def strengths(self) -> tuple[Floats, Floats]:
        """Each player's odds of winning, to a common factor, and the Fisher information that its games hold."""
        strengths, information = np.ones(self.players), np.zeros(self.players)
        if self._rows:
            seated, won = self._matrices()
            for members in _connected_groups(seated, won):
                strengths[members], information[members] = _fit_of(members, seated, won).strengths()
        return strengths, information

    def _matrices(self) -> tuple[csr_array, csr_array]:
        """A row for each rotation: seats held and games won, by player."""
        rows = np.frombuffer(self._rows, dtype=np.uint16).reshape(-1, 2 * self._seats)
        rows = rows[np.lexsort(rows.T)]  # one order for any order of play, so that sums round alike
        players, wins = (half.ravel() for half in np.hsplit(rows, 2))
        places, shape = (np.arange(len(rows)).repeat(self._seats), players), (len(rows), self.players)
        seated = coo_array((np.ones(len(wins)), places), shape=shape).tocsr()
        won = coo_array((wins.astype(np.float64), places), shape=shape).tocsr()
        return seated, won


def _who_beat_whom(seated: csr_array, won: csr_array) -> csr_array:
    return csr_array((won.T @ seated).toarray())


def _connected_groups(seated: csr_array, won: csr_array) -> list[NDArray[np.intp]]:
    count, groups = csgraph.connected_components(_who_beat_whom(seated, won), directed=False)
    members = (np.flatnonzero(groups == group) for group in range(count))
    return sorted((each for each in members if len(each) > 1), key=len, reverse=True)


def _fit_of(members: NDArray[np.intp], seated: csr_array, won: csr_array) -> "_Fit":
    rotations = np.flatnonzero(won[:, members].sum(axis=1))
    return _Fit(seated[rotations][:, members], won[rotations][:, members])


class _Fit:
    """Fits the ratings of one connected group. Arrays of strengths end with the prior's player."""

    def __init__(self, seated: csr_array, won: csr_array) -> None:
        self._seated, self._won = seated, won
        self._players = seated.shape[1]
        self._games: Floats = won.sum(axis=1)
        self._prior = np.zeros((self._players + 1, self._players + 1))
        self._prior[-1, :-1] = self._prior[:-1, -1] = _PRIOR_WINS

    def ratings(self, group: int) -> Iterator[Rating]:
        logits = self._most_likely_logits()
        information, observed = self._covariances(np.exp(logits))
        beats = np.isfinite(csgraph.dijkstra(_who_beat_whom(self._seated, self._won), unweighted=True))  # by a path
        sets_zero = self._anchors(beats, information.diagonal())

        # Row i compares player i with the mean of the other anchors. The player's rating is proportional to that lead.
        others = sets_zero & ~np.eye(self._players, dtype=bool)
        contrasts = np.eye(self._players) - others / others.sum(axis=1, keepdims=True)
        shares = others.sum(axis=1) / sets_zero.sum()
        leads = contrasts @ logits[:-1]
        half_widths = self._half_widths(contrasts, information + self._prior_information(np.exp(logits)), observed)
        has_floor, has_ceiling = np.all(beats | ~others, axis=1), np.all(beats.T | ~others, axis=1)
        for player, (lead, half_width) in enumerate(zip(leads, half_widths, strict=True)):
            low, value, high = (
                float(ELO_PER_LOGIT * shares[player] * (lead + side * half_width)) for side in (-1, 0, 1)
            )
            yield Rating(
                value,
                low if has_floor[player] else None,
                high if has_ceiling[player] else None,
                group,
                bool(sets_zero[player]),
            )

    def anchored_ratings(self, anchor: int) -> Iterator[Rating]:
        logits = self._most_likely_logits()
        information, observed = self._covariances(np.exp(logits))
        others = np.arange(self._players) != anchor
        contrasts = (np.eye(self._players) - ~others)[others]
        half_widths = self._half_widths(contrasts, information + self._prior_information(np.exp(logits)), observed)
        beats = _who_beat_whom(self._seated, self._won)
        has_floor, has_ceiling = (np.isfinite(csgraph.dijkstra(each, indices=[anchor])[0]) for each in (beats.T, beats))
        for player in range(self._players):
            half_width = 0.0 if player == anchor else next(half_widths)
            lead = logits[player] - logits[anchor]
            low, value, high = (float(ELO_PER_LOGIT * (lead + side * half_width)) for side in (-1, 0, 1))
            yield Rating(
                value, low if has_floor[player] else None, high if has_ceiling[player] else None, 0, player == anchor
            )

    def strengths(self) -> tuple[Floats, Floats]:
        strengths = np.exp(self._most_likely_logits(_ROUGH_TOLERANCE))
        return strengths[:-1] / strengths[-1], self._covariances(strengths)[0].diagonal()

    def _most_likely_logits(self, tolerance: float = _TOLERANCE) -> Floats:
        """Iterative Luce spectral ranking, with each game split into weighted wins over the other seats.

        That gives the step of `choix.lsr_top1`, which loops over games in Python and takes no fractional prior.
        """
        logits = np.zeros(self._players + 1)
        for _ in range(_MOST_ITERATIONS):
            strengths = np.exp(logits)
            own = strengths[:-1]
            beaten = (self._won.T @ diags_array(1 / (self._seated @ own)) @ self._seated).toarray()
            wins = self._prior + np.pad(beaten * np.add.outer(own, own), (0, 1))
            np.fill_diagonal(wins, 0)
            step = choix.lsr_pairwise_dense(wins, initial_params=logits) - logits
            if np.abs(step).max() < tolerance:
                break
            logits += step / 2  # whole steps can swing back and forth when results are one-sided
        return logits

    def _covariances(self, strengths: Floats) -> tuple[Floats, Floats]:
        """The covariance of the players' wins if games were independent, and as it is seen between rotations."""
        own = strengths[:-1]
        chances = diags_array(1 / (self._seated @ own)) @ self._seated @ diags_array(own)
        expected = diags_array(self._games) @ chances
        residuals = self._won - expected
        return np.diag(expected.sum(axis=0)) - (chances.T @ expected).toarray(), (residuals.T @ residuals).toarray()

    def _prior_information(self, strengths: Floats) -> Floats:
        chances = strengths[:-1] / (strengths[:-1] + strengths[-1])
        each = 2 * _PRIOR_WINS * chances * (1 - chances)
        # The second term is for the strength of the prior's player, which is fitted too.
        return np.asarray(np.diag(each) - np.outer(each, each) / each.sum())

    def _half_widths(self, contrasts: Floats, information: Floats, observed: Floats) -> Iterator[float]:
        """Half the width of each contrast's interval, from its sandwich variance."""
        # Only differences are known, so the matrix is singular. Adding a constant cures that and changes no contrast.
        influence = np.linalg.solve(information + 1 / self._players, contrasts.T).T
        independent = (influence * contrasts).sum(axis=1)
        seen = (influence @ observed * influence).sum(axis=1)
        size = float(self._games @ self._games / self._games.sum())
        # The residuals understate the variance, because the fit uses up some of the degrees of freedom.
        freedom = self._seated.nnz - len(self._games)
        left_over = 1 - (self._players - 1) / freedom
        for model, sandwich in zip(independent, seen, strict=True):
            effect = design_effect(sandwich / left_over / model**2, 1 / model, size) if left_over > 0 else size
            yield 2 * asinh(Z * sqrt(model * effect) / 2)  # Wilson's interval, as it is on the scale of logits

    def _anchors(self, beats: Truths, information: Floats) -> Truths:
        """The players whose mean rating is 0: the strongly connected component of the win graph with most wins.

        If no component has two players, all are taken. Players whose results were nearly certain are then left out,
        because their ratings are imprecise and would widen everyone else's interval.
        """
        components = beats & beats.T
        wins = components @ self._won.sum(axis=0) * (components.sum(axis=1) > 1)
        component: Truths = components[wins.argmax()] if wins.any() else np.ones(self._players, dtype=bool)
        informed: Truths = component & (information >= _LEAST_SHARE_OF_MEAN_INFORMATION * information[component].mean())
        return informed if informed.sum() > 1 else component
