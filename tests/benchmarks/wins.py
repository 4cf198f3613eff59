"""Counts the wins that each player passed up in stored runs: `python -m tests.benchmarks.wins FILE...`.

It tries each option by the real rules, and so does not rely on the code that finds wins for the players.
"""

import sys
from collections import Counter
from pathlib import Path

from catanbot.tournaments.store.reader import open_reader
from catanbot_runtime.game.game import play_move
from tests.support.judging import won_by

MOST_POINTS_A_MOVE = 3


def main(paths):
    games, chances, missed = Counter(), Counter(), Counter()
    for path in paths:
        with open_reader(Path(path)) as stored:
            for record in map(stored.record, range(1, stored.games + 1)):
                games.update(set(record.players))
                game = record.replay(0)
                for event in record.events:
                    view, name = game.view(event.seat), record.players[event.seat]
                    is_near = view.me.points + view.dev.victory_point + MOST_POINTS_A_MOVE >= view.target
                    wins = won_by(game) if is_near else []
                    play_move(game, event.move)
                    chances[name] += bool(wins)
                    missed[name] += bool(wins) and game.winner != event.seat
    for name in sorted(games):
        print(
            f"{name}: {games[name]:,} games, {chances[name]:,} decisions with a winning move, {missed[name]:,} missed"
        )


if __name__ == "__main__":
    main(sys.argv[1:])
