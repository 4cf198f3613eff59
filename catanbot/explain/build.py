"""Builds an explanation from the search that made the choice, so that the two cannot disagree."""

from functools import cached_property, lru_cache
from math import fsum
from typing import NamedTuple

from catanbot.explain.explanation import Explanation, RankedOption, Share
from catanbot.explain.move_text import words_among, words_for_line
from catanbot.formulas.compiling import CompiledBot
from catanbot_compiler.breakdown import Breakdown
from catanbot_runtime.model import moves
from catanbot_runtime.model.packing import covers
from catanbot_runtime.model.position import Position
from catanbot_runtime.search.principal_variation import (
    PrincipalVariation,
    variation_of_move,
    variation_of_opening,
    variation_of_trade,
)
from catanbot_runtime.search.root import Choice, RootSearch

_TRADING = moves.Offer | moves.Accept | moves.Decline | moves.Confirm | moves.Cancel


class _Scores(NamedTuple):
    """Each tuple is a score, followed by the values of its lets and terms."""

    own: tuple[float, ...]
    best_rival: tuple[float, ...]
    rival_seat: int


@lru_cache(maxsize=16)
def _breakdown(compiled: CompiledBot, part: str) -> Breakdown:
    return Breakdown(compiled._analysis, part)


def explanation_of(search: RootSearch, found: Choice, choice: Choice, compiled: CompiledBot) -> Explanation:
    """`found` is the search's choice, and `choice` is the bot's, which differs if the guard overruled it."""
    view, builder = search.view, _Builder(search, compiled)
    options = tuple(map(builder.option, builder.ranking(choice)))
    return Explanation(view.seat, view.ply, search.decision.kind, choice, options, overruled=choice != found)


class _Builder:
    def __init__(self, search: RootSearch, compiled: CompiledBot) -> None:
        self._search, self._compiled = search, compiled
        self._options, self._position = search.decision.options, search.position
        self._ranks = search.ranks | search.offer_ranks
        if self._ranks and search.decision.kind in ("answer", "confirm"):
            self._ranks[len(self._options) - 1] = (0.0, 1)  # no trade, which a trade has to beat
        self._scored: dict[Position, _Scores] = {}

    def ranking(self, choice: Choice) -> list[int]:
        """An offer above zero goes before any move, unless the bot ran out of steps; other offers go after them."""

        def sort_key(index: int) -> tuple[bool, bool, int, tuple[float, ...]]:
            rank, is_offer = self._ranks.get(index, ()), index in self._search.offer_ranks
            group = index in self._search.openings if not is_offer else 1 if rank[0] > 0 and not choice.fallback else -1
            return index == choice.index, bool(rank) or index in self._search.wins, group, rank

        return sorted(range(len(self._options)), key=sort_key, reverse=True)

    def option(self, index: int) -> RankedOption:
        move = self._options[index]
        words, is_trade = words_among(move, self._options, self._position), isinstance(move, _TRADING)
        if index not in self._ranks:
            return RankedOption(index, move, words, is_trade=is_trade, wins=index in self._search.wins)
        value = self._ranks[index][0]
        if isinstance(move, moves.Discard):
            value = -value  # the card that is worth least ranks first
        part, part_values = self._search.part_calls.get(index, (None, ()))
        if isinstance(move, moves.Offer) and not covers(self._position.unseen_cards(), move.get.packed):
            words += ", which no rival holds"
            if part is None:
                return RankedOption(index, move, words, value, is_trade)
        if index in self._search.openings:
            variation = variation_of_opening(self._position, self._search.openings[index])
        else:
            words += ", dropped after the first look" if self._search.openings else ""
            variation = (variation_of_trade if is_trade else variation_of_move)(self._search, move)
        after, before = self._expected(variation), self._without_trade if is_trade else self._scores(self._position)
        return RankedOption(
            index,
            move,
            words,
            value,
            is_trade,
            line=words_for_line(variation.line),
            own_score=after.own[0],
            best_rival_score=after.best_rival[0],
            best_rival=after.rival_seat,
            best_rival_before=before.rival_seat,
            shares=self._score_shares(before, after),
            part=part,
            default=part_values[0] if part else None,
            part_shares=self._part_shares(part, part_values) if part else (),
        )

    @cached_property
    def _without_trade(self) -> _Scores:
        return self._expected(variation_of_trade(self._search, None))

    def _score_shares(self, before: _Scores, after: _Scores) -> tuple[Share, ...]:
        return tuple(
            Share(
                *piece,
                value=after.own[place],
                added=after.own[place] - before.own[place],
                rival_added=after.best_rival[place] - before.best_rival[place],
            )
            for place, piece in enumerate(_breakdown(self._compiled, "score").pieces, start=1)
        )

    def _part_shares(self, part: str, part_values: tuple[float, ...]) -> tuple[Share, ...]:
        breakdown = _breakdown(self._compiled, part)
        values = breakdown.values(self._position, self._position.seat, *part_values)
        return tuple(Share(*piece, value) for piece, value in zip(breakdown.pieces, values, strict=True))

    def _expected(self, variation: PrincipalVariation) -> _Scores:
        odds, scores = list(variation.ends.values()), list(map(self._scores, variation.ends))
        own, rival = _means(odds, [each.own for each in scores]), _means(odds, [each.best_rival for each in scores])
        return _Scores(own, rival, scores[odds.index(max(odds))].rival_seat)

    def _scores(self, position: Position) -> _Scores:
        if position not in self._scored:
            score, breakdown = self._compiled._formula.score, _breakdown(self._compiled, "score")
            rivals = (seat for seat in range(position.rules.seats) if seat != position.seat)
            best_rival = max(rivals, key=lambda seat: score(position, seat)[0])
            own, rival = (
                (score(position, seat)[0], *breakdown.values(position, seat)) for seat in (position.seat, best_rival)
            )
            self._scored[position] = _Scores(own, rival, best_rival)
        return self._scored[position]


def _means(odds: list[float], rows: list[tuple[float, ...]]) -> tuple[float, ...]:
    """Weighted means. They sum differences from the first row, so a value that chance does not affect stays exact."""
    return tuple(
        column[0] + fsum(share * (value - column[0]) for share, value in zip(odds, column, strict=True))
        for column in zip(*rows, strict=True)
    )
