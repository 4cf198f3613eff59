"""How far `review` can be trusted.

python -m tests.benchmarks.review planted [GAMES] | calibration [GAMES] | luck [GAMES] | robber

A count here shares no play-out code with the review: bots play dealt games to the end, as they do in a tournament.
"""

import sys
from functools import partial
from itertools import count
from math import sqrt
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import catanbot
from catanbot.game_loop import play_game
from catanbot.players.spec import PlayerSpec
from catanbot.reviews.chances import luck_of, moment_of, without_its_dice
from catanbot.reviews.limits import DEFAULT_PLAYOUTS, PLAYOUTS_PER_SAMPLE
from catanbot.stats.estimate import mean_of
from catanbot.support.process_pool import in_order
from catanbot.tournaments.measured_game import play_measured
from catanbot.tournaments.run.pools import open_pool
from catanbot_runtime.rng import Shuffler, derive_seed
from tests.benchmarks.timing import print_machine

SEED = 418_000
PLANTED_LOSS = 0.15
SIEVES = (24, 96, 800)  # a move is planted if each of these counts finds that loss
CHECKS_A_GAME = 3
TABLES = (*[("champion", 2, 0)] * 3, ("champion", 2, 10), ("general", 4, 10))  # the bot, the seats and `max_offers`


def bot_named(name):
    return catanbot.Bot(catanbot.bots()[name].text, engine="native")


def on_all_cores(job, numbers):
    with open_pool(jobs_per_worker=64) as pool:
        yield from in_order(pool, (partial(job, number) for number in numbers))


def finished(game, bot):
    play_game(game, [bot] * game.seats, engine="native")
    return game.record()


def counted_loss(bot, view, move, better, worlds, seed):
    def wins(option, world):
        game = view.deal(derive_seed(seed, "count", world))
        game.apply(view.seat, view.decision.options.index(option))
        player = catanbot.Bot(bot.compiled, derive_seed(seed, "ties", world), engine="native")
        return play_measured(game, [player] * game.seats, range(game.seats), "native")[0].winner == view.seat

    return mean_of([wins(better, world) - wins(move, world) for world in range(worlds)])


def plant(bot, record, seed):
    """Tries random moves at random decisions. Gives the game after the first that costs enough, or None."""
    shuffler = Shuffler(seed, "plant")
    for game, event in shuffler.shuffled(zip(record.steps(seed=seed), record.events, strict=False)):
        view = game.view(event.seat)
        others = [each for each in view.decision.options if each != event.move and each.move != "offer"]
        if others and event.move.move != "offer":
            move = others[shuffler.below(len(others))]
            for worlds in SIEVES:
                loss = counted_loss(bot, view, move, event.move, worlds, derive_seed(seed, f"{worlds}", view.ply)).value
                if loss < PLANTED_LOSS:
                    break
            else:
                game = game_at(record, game.ply, seed)
                game.apply(view.seat, view.decision.options.index(move))
                return game, view.ply, move, loss
    return None


def game_at(record, ply, seed):
    """A game with the record's own seed, which the kernel can play on."""
    game = catanbot.Game(record.settings.seats, seed, max_offers=record.settings.max_offers)
    for event in record.events[:ply]:
        game.apply(event.seat, game.view(event.seat).decision.options.index(event.move))
    return game


def planted_game(number):
    name, seats, max_offers = TABLES[number % len(TABLES)]
    bot = bot_named(name)
    for attempt in count():
        seed = derive_seed(SEED, f"game {number}", attempt)
        if found := plant(bot, finished(catanbot.Game(seats, seed, max_offers=max_offers), bot), seed):
            break
    game, ply, move, loss = found
    record = finished(game, bot)
    mistakes = catanbot.review(name, record, seed=number, workers=1).mistakes
    rank = next((rank for rank, mistake in enumerate(mistakes, 1) if mistake.ply == ply), None)
    checks = [
        (
            each.loss.value,
            counted_loss(
                bot,
                record.replay(each.ply).view(each.seat),
                each.move,
                each.alternative,
                max(2 * each.playouts, 800),
                SEED,
            ),
        )
        for each in Shuffler(number, "checks").shuffled(each for each in mistakes if each.ply != ply)[:CHECKS_A_GAME]
    ]
    return f"{seats} seats, ply {ply}: {move} costs {100 * loss:.0f}", rank, checks


def planted(games=30):
    ranks, checks = [], []
    for told, rank, its_checks in on_all_cores(planted_game, range(games)):
        others = " ".join(f"{100 * claimed:.1f}/{100 * loss.value:.1f}" for claimed, loss in its_checks)
        print(f"{told}; ranked {rank}; other mistakes, as claimed/counted: {others}", flush=True)
        ranks.append(rank)
        checks += its_checks
    print(f"{sum(rank in (1, 2, 3) for rank in ranks)} of {games} planted moves are among the three worst")
    worse, clearly = sum(loss.value > 0 for _, loss in checks), sum(loss.interval().low > 0 for _, loss in checks)
    print(f"of {len(checks)} other mistakes, a longer count finds {worse} worse, and {clearly} clearly so")
    claimed, counted = fmean(claimed for claimed, _ in checks), fmean(loss.value for _, loss in checks)
    print(f"their mean loss is {100 * claimed:.1f} as claimed, and {100 * counted:.1f} as counted")


def forecast(name, seats, number):
    """Each seat's chance at the start of one random turn, and whether it won."""
    record = finished(catanbot.Game(seats, SEED + number), bot_named(name))
    starts = [event.ply for event in record.events if event.move.move == "roll"]
    game = record.replay(starts[Shuffler(number, "turn").below(len(starts))])
    moment = moment_of(PlayerSpec.parse(name), without_its_dice(game), number, DEFAULT_PLAYOUTS // PLAYOUTS_PER_SAMPLE)
    return [(chance, record.result.winner == seat) for seat, chance in enumerate(moment.chances)]


def calibration(games=1000):
    for name, seats in ("champion", 2), ("general", 4):
        pairs = [pair for pairs in on_all_cores(partial(forecast, name, seats), range(games)) for pair in pairs]
        print(f"{name}, {seats} seats: chance, forecasts, their mean, won")
        for tenth in range(10):
            if chosen := [pair for pair in pairs if min(int(10 * pair[0]), 9) == tenth]:
                chances, won = zip(*chosen, strict=True)
                share = mean_of(won).interval()
                wins = f"{share.value:.1%} ± {100 * (share.high - share.value):.1f}"
                print(
                    f"| {10 * tenth} to {10 * tenth + 10}% | {len(chosen)} | {fmean(chances):.1%} | {wins} |",
                    flush=True,
                )


def luck_and_result(options, number):
    """Between equals, all of the change in a seat's chance after the opening is luck."""
    record = finished(catanbot.Game(2, SEED + number, **options), bot_named("champion"))
    spec, games = PlayerSpec.parse("champion"), list(record.steps(seed=0))
    samples, states = DEFAULT_PLAYOUTS // PLAYOUTS_PER_SAMPLE, list(map(without_its_dice, games))
    luck = 0
    for ply, event in enumerate(record.events):
        if event.outcome is not None:
            option = games[ply].view(event.seat).decision.options.index(event.move)
            luck += luck_of(spec, states[ply], option, states[ply + 1], number, samples)[0]
    start = moment_of(spec, next(state for state in states if state.counters.turn), number, 1000).chances[0]
    return luck, (record.result.winner == 0) - start


def luck(games=30):
    for options in {"max_offers": 0}, {"rules": "duel"}:
        pairs = list(on_all_cores(partial(luck_and_result, options), range(games)))
        error = sqrt(fmean((shown - real) ** 2 for shown, real in pairs))
        agreeing = sum(shown * real > 0 for shown, real in pairs)
        print(
            f"{options}: luck has the result's sign in {agreeing} of {games}; root mean square error {100 * error:.0f}"
        )


def robber():
    text = catanbot.bots()["general"].text
    with TemporaryDirectory() as folder:
        spoilt, games = Path(folder, "spoilt.bot"), Path(folder, "games.db")
        spoilt.write_text(text.replace("robber: default", "robber: 0 - default"))
        catanbot.tournament([spoilt, "general"], seats=2, games=200, seed=SEED, out=games)
        for player, entrant in ("champion", "spoilt"), (spoilt, "spoilt"), ("champion", "general"):
            review = catanbot.review_entrant(player, games, entrant, seed=SEED)
            print(f"by {review.player}: {review}")
            for each in review.topics:
                print(
                    f"  {each.topic}: {100 * each.cost.value:.1f} ± {100 * (each.cost.high - each.cost.value):.1f}",
                    flush=True,
                )


if __name__ == "__main__":
    print_machine()
    {"planted": planted, "calibration": calibration, "luck": luck, "robber": robber}[sys.argv[1]](
        *map(int, sys.argv[2:])
    )
