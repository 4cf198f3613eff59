"""The games behind an environment. The kernel steps them. Python deals each new one, and plays its own players."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from catanbot.encoding import Observation, addresses_in, answer_of, blank_observation, data_of
from catanbot.engines.choice import required_kernel
from catanbot.env.task import Task
from catanbot.game_loop import native_player, play_decision
from catanbot.players.protocol import Player
from catanbot.tournaments.rotation import player_seed
from catanbot_runtime.arguments import as_int, checked_seed
from catanbot_runtime.errors import IllegalMove
from catanbot_runtime.game.game import Game, new_game
from catanbot_runtime.game.record import Record
from catanbot_runtime.game.tally import SearchStats
from catanbot_runtime.game.view import View
from catanbot_runtime.model.geometry import mask_of
from catanbot_runtime.native import game_loop, model
from catanbot_runtime.native.kernel import NativePlayer, Workspace
from catanbot_runtime.native.learning import encoding, environment
from catanbot_runtime.native.learning.environment import NO_CHOICE
from catanbot_runtime.native.memory import address_of, array_of, clear_bytes, pointer_to, set_address
from catanbot_runtime.native.rules import state
from catanbot_runtime.native.table import take_answers
from catanbot_runtime.rng import derive_seed, secret_seed


@dataclass(slots=True)
class _Episode:
    game: Game  # which plays the kernel's `answers` only when it is needed
    players: dict[int, Player]  # the opponents, by seat
    answers: list[int] = field(default_factory=list)


class Games:
    """After a reset or a step, `steps` has a row for each game, with the fields of the kernel's `Step`."""

    def __init__(self, task: Task, count: int, seed: int | None) -> None:
        self.task, self._count, self._kernel = task, count, required_kernel("an environment")
        self._batch, self._slots = environment.Batch(), array_of(environment.Slot, count)
        self.steps: NDArray[Any] = np.zeros(count, np.dtype(cast(Any, environment.Step)))
        self._batch.count = count
        set_address(self._batch, "slots", address_of(self._slots))
        set_address(self._batch, "steps", self.steps.ctypes.data)
        self._workspaces: dict[int | None, Workspace] = {}  # by an opponent's place, and None for the reward
        if task.reward:
            self._batch.has_reward_formula = True
            self._workspaces[None] = self._shared(NativePlayer(0, task.reward), self._batch.reward)
        self._episodes: dict[int, _Episode] = {}
        self._restart_seeds(secret_seed() if seed is None else seed)
        self._is_ready = False
        self.ended: list[int] = []  # the games that the last step ended

    def reset(self, seed: int | None) -> Observation:
        """Without a seed, it goes on to the next games of the last one."""
        if seed is not None:
            self._restart_seeds(seed)
        return self._advance(range(self._count))

    def step(self, actions: NDArray[np.int64]) -> Observation:
        """A game that has ended takes no action, and gives way to a new one."""
        self._require_ready()
        refused = []
        if self._kernel.function(environment.choose)(address_of(self._batch), data_of(actions)):
            idle = (index for index, slot in enumerate(self._slots) if slot.choice == NO_CHOICE)
            refused = sorted(set(idle) - set(self.ended))
            if self.task.illegal_reward is None:
                self._refuse(refused[0], int(actions[refused[0]]))
        observation = self._advance(self.ended)
        for index in refused:
            step = self.steps[index]
            step["reward"] = step["rewards"][step["mover"]] = self.task.illegal_reward
            step["terminated"], observation["action_mask"][index] = True, 0
        self.ended += refused
        return observation

    def observe(self, index: int, seat: int) -> Observation:
        self._require_ready()
        observation, view, game = blank_observation(), state.View(), self._slots[index].game
        observe = self._kernel.function(encoding.observe)
        observe(address_of(game.state), seat, address_of(view), *addresses_in(observation))
        if index in self.ended:  # perhaps by an illegal action, which leaves the game itself open
            observation["action_mask"][:] = 0
        return observation

    def view(self, index: int, seat: int | None = None) -> View:
        """By default, that of the last observation."""
        self._require_ready()
        return self._game(index).view(self.steps["seat"][index] if seat is None else seat)

    def record(self, index: int) -> Record:
        self._require_ready()
        if index not in self.ended:
            raise ValueError("a record holds every seat's secrets, so it is given only once the episode has ended")
        game = self._game(index)
        return game.record() if game.over else game.record(reason="abandoned")

    def _restart_seeds(self, seed: int) -> None:
        self._seed, self._dealt = checked_seed(seed), [0] * self._count

    def _require_ready(self) -> None:
        if not self._is_ready:
            raise ResetNeeded("call reset() first")

    def _refuse(self, index: int, action: int) -> None:
        try:
            answer_of(action, self.view(index))
        except IllegalMove as error:
            where = f"in game {index}, " if self._count > 1 else ""
            raise IllegalMove(f"{where}{error}. With illegal_reward=-1 it would end the episode instead") from None

    def _advance(self, renewed: Iterable[int]) -> Observation:
        self._is_ready = False  # an opponent may raise, and leave its game between two steps
        for index in renewed:
            self._deal(index)
        observation = blank_observation(self._count)
        buffers = addresses_in(observation)
        if self._kernel.function(environment.advance_all)(address_of(self._batch), *buffers):
            advance = self._kernel.function(environment.advance)
            for index in self.steps["is_waiting"].nonzero()[0].tolist():
                while advance(address_of(self._batch), index, self._python_answer(index), *buffers):
                    pass
        for index in renewed:
            self.steps["reward"][index] = self.steps["rewards"][index] = 0  # later scores are measured from the first
            clear_bytes(self._slots[index].owed)
        steps = self.steps
        self.ended = (steps["terminated"] | steps["truncated"]).nonzero()[0].tolist() if self._batch.ended else []
        self._is_ready = True
        return observation

    def _deal(self, index: int) -> None:
        task, slot, seats = self.task, self._slots[index], self.task.rules.seats
        seed = derive_seed(self._seed, f"episode of game {index}", self._dealt[index])
        self._dealt[index] += 1
        episode = self._episodes[index] = _Episode(new_game(task.rules, seed), {})
        slot.game.state, slot.game.answered, slot.choice = self._kernel.flat_game(episode.game._state), 0, NO_CHOICE
        clear_bytes(slot.game.players)
        learner = derive_seed(seed, "learner") % seats if task.seat is None else task.seat
        slot.learners = mask_of([learner] if task.opponents else range(seats))
        for place, make_player in enumerate(task.opponents):
            seat = (learner + 1 + place) % seats
            episode.players[seat] = make_player(player_seed(seed, place))
            if native := native_player(episode.players[seat]):
                self._seat(native, place, seat, slot.game.players[seat])
        for bot in self._batch.reward, *(self._batch.bots[rival] for rival in range(self._batch.rivals)):
            bot.game = environment.NO_GAME

    def _seat(self, player: NativePlayer, place: int, seat: int, seated: game_loop.Player) -> None:
        seated.kind, seated.random_bits = game_loop.RANDOM, self._kernel.random_bits(player, seat)
        if player.formula:
            if place not in self._workspaces:
                self._workspaces[place] = self._shared(player, self._batch.bots[self._batch.rivals])
                self._batch.rivals += 1
            seated.kind, seated.search = game_loop.BOT, pointer_to(self._workspaces[place].search)

    def _shared(self, player: NativePlayer, bot: environment.SharedBot) -> Workspace:
        """It is never given back to the kernel, which could not know the board that its caches are for."""
        assert player.formula is not None
        workspace = self._kernel.workspace(player, 0, model.Board(), model.Ruleset())
        bot.search, bot.memo_words = pointer_to(workspace.search), -(-player.formula.memo_bytes // 8)
        set_address(bot, "memos", workspace.search.expectimax.evaluator.frame.memos)
        return workspace

    def _python_answer(self, index: int) -> int:
        """For a game that is waiting."""
        episode, slot = self._episodes[index], self._slots[index]
        if slot.status == game_loop.PAUSED:
            episode.answers += take_answers(slot.game)
            return NO_CHOICE
        game = self._game(index)
        answer = as_int(play_decision(game, episode.players[game.to_act], SearchStats()))
        if answer is None:  # a free offer
            slot.game.state = self._kernel.flat_game(game._state)
        return NO_CHOICE if answer is None else answer

    def _game(self, index: int) -> Game:
        episode, was_ready, self._is_ready = self._episodes[index], self._is_ready, False  # in case of Ctrl-C
        answers, episode.answers = episode.answers + take_answers(self._slots[index].game), []
        for answer in answers:
            episode.game.apply(episode.game.to_act, answer)
        self._is_ready = was_ready
        return episode.game


def as_actions(action: object) -> NDArray[np.int64]:
    """For one game."""
    if (number := as_int(action)) is None or number.bit_length() > 63:
        raise IllegalMove(f"an action is a whole number, the index of a 1 in the action_mask, not {action!r}")
    return np.array([number], np.int64)
