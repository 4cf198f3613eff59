"""Seeded games written out move by move with their step counts. Run this module to print them.

The committed copy pins behaviour: `python -m tests.support.playthrough > tests/catanbot/playthrough.txt`.
"""

import sys

from catanbot import Bot, Game, compile_bot, player
from tests.support import conformance

GAMES = (
    (0, ("yardstick", "three_act_allrounder", "house", "card_count_haggler")),
    (1, ("yardstick:2", "race_clock:3", "points_only:4")),
    (2, ("harbour_tycoon", "random", "deck_drainer:2", "turn_aware_spender", "bank_run")),
)


def seated(name, seed, optimise):
    name, _, depth = name.partition(":")
    if name not in conformance.bots():
        return player(name, seed)
    return Bot(compile_bot(conformance.bots()[name], optimise=optimise), seed=seed, depth=int(depth or 1))


def lines_of(seed, names, optimise=True):
    game, notes = Game(len(names), seed), []
    players = [seated(name, 7, optimise) for name in names]
    while not game.over:
        view = game.view(game.to_act)
        if isinstance(chooser := players[view.seat], Bot):
            choice = chooser.decide(view)
            answer, note = choice.index, f" [{choice.steps} {choice.depth} {choice.fallback}]" if choice.steps else ""
        else:
            answer, note = chooser.choose(view), ""
        game.apply(view.seat, answer)
        notes.append(note)
    record = game.record()
    moves = [f"{event}{note}" for event, note in zip(record.events, notes, strict=True)]
    return [f"seed {seed}: {', '.join(names)}", *moves, f"points {record.result.points}", ""]


def playthrough(optimise=True):
    return [line for seed, names in GAMES for line in lines_of(seed, names, optimise)]


if __name__ == "__main__":
    sys.stdout.write("\n".join(playthrough()))
