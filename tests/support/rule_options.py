"""What a record shows of the rule options."""

from catanbot_runtime.model import moves

DUEL = {"seats": 2, "target": 15, "max_offers": 0, "discard_limit": 9, "friendly_robber": True, "balanced_dice": True}


def rolls(record):
    return [event.outcome for event in record.events if event.move == moves.Roll()]


def _views_before(record, kind):
    for event, game in zip(record.events, record.steps(), strict=False):
        if isinstance(event.move, kind):
            yield event.move, game.view(event.seat)


def discarded_hands(record):
    """The size of each hand that began a discard."""
    sizes = {}
    for _, view in _views_before(record, moves.Discard):
        sizes.setdefault((view.turn, view.seat), view.hand.total)
    return list(sizes.values())


def robbed_points(record):
    robberies = _views_before(record, moves.Robber)
    return [view.seats[move.victim].points for move, view in robberies if move.victim is not None]
