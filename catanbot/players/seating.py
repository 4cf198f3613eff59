"""What a record says of the player in a seat."""

from collections.abc import Mapping

from catanbot.players.registry import is_player_name
from catanbot.players.settings import Setting, write_settings
from catanbot.players.spec import PlayerSpec, split_settings
from catanbot_compiler.syntax.source import normalise, text_hash
from catanbot_runtime.formats.record import Seating


def seating_of(name: str, bot_hash: str | None, settings: Mapping[str, Setting], seed: int) -> Seating:
    """`name` is as it was written. Only a formula's `settings` are kept, since another player's may be private."""
    source, written = split_settings(name)
    kept = {setting: value for setting, value in settings.items() if value and setting != "short_names"}
    player = source if is_player_name(source) else None
    return Seating(player, bot_hash, write_settings(kept) if bot_hash else written, str(seed))


def seating_of_spec(spec: PlayerSpec, seed: int) -> Seating:
    bot_hash = None if spec.text is None else text_hash(normalise(spec.text))
    return seating_of(spec.name, bot_hash, {**spec.settings, "think_longer": spec.think_longer}, seed)
