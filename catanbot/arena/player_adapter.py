"""Lets one of our players decide for a seat in a Catanatron game."""

from collections.abc import Sequence
from operator import index
from typing import SupportsIndex

from catanbot.arena.actions import option_for
from catanbot.arena.catanatron_compat import PeerAction, PeerGame, lets_players_discard
from catanbot.arena.view_adapter import ViewAdapter
from catanbot.players.loader import describe
from catanbot.players.protocol import Player, PlayerError
from catanbot_runtime.game.view import View
from catanbot_runtime.model.moves import Option


class PlayerAdapter:
    """Has the `decide` method of Catanatron's players, for one seat of one game.

    `unmapped` counts the decisions that could not be put to the player. Catanatron's first action is played for those.
    """

    def __init__(self, player: Player, game: PeerGame, seat: int) -> None:
        self._player, self._view_adapter = player, ViewAdapter(game, seat)
        self.unmapped = 0

    def decide(self, game: PeerGame, playable: Sequence[PeerAction]) -> PeerAction:
        if game.state.is_discarding and not lets_players_discard(game.state):
            return playable[0]
        actions = {option_for(action, self._view_adapter.mapping, game.state.colors): action for action in playable}
        view = self._view_adapter.view(actions)
        if view is None:
            self.unmapped += 1
            return playable[0]
        return actions[self._choice(view)]

    def _choice(self, view: View) -> Option:
        assert view.decision is not None
        options, blamed = view.decision.options, f"the player in seat {view.seat} at ply {view.ply}"
        try:
            answer = self._player.choose(view)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # `sys.exit(0)` would otherwise end the command as if all were well
            raise PlayerError(f"{blamed} failed: {describe(error)}") from error
        if isinstance(answer, bool) or not isinstance(answer, SupportsIndex) or not 0 <= index(answer) < len(options):
            raise PlayerError(f"{blamed} answered illegally: {answer!r} is not an index from 0 to {len(options) - 1}")
        return options[answer]
