"""How well a seat counts cards: `python -m tests.benchmarks.counting [GAMES]`, with `house` at tables of 3 to 6."""

import sys
from collections import Counter

from catanbot import Game, View, player
from catanbot_runtime.model.cards import RESOURCES
from tests.support.games import decisions


def count(game, tally):
    """Adds up the rivals' cards at the start of each turn, as the seat to act counts them."""
    for view in decisions(game, player("house")):
        if view.turn == 0 or view.rolled:
            continue
        assert View.from_json(view.to_json()).seats == view.seats
        rivals = [(seat, game.view(seat.index).hand) for seat in view.seats if seat.index != view.seat]
        cards = sum(hand.total for _, hand in rivals)
        for resource in RESOURCES:
            unseen = sum(hand[resource] for _, hand in rivals)
            for seat, hand in rivals:
                tally["above"] += seat.known[resource] > hand[resource]
                tally["known"] += seat.known[resource]
                tally["error"] += abs(seat.likely[resource] - hand[resource])
                tally["guess"] += abs(unseen * hand.total / (cards or 1) - hand[resource])
        tally["cards"] += cards


def main(games=1000):
    for seats in range(3, 7):
        tally = Counter()
        for seed in range(games // 4):
            count(Game(seats, seed), tally)
        print(
            f"{seats} seats: knows {tally['known'] / tally['cards']:.1%} of rivals' cards, {tally['above']} too many;"
            f" the error of `likely` is {tally['error'] / tally['guess']:.2f} of a guess from hand sizes"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
