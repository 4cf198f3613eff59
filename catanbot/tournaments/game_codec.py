"""Stores a game as the list of its players' answers. With the seed, they determine the whole game."""

import zlib
from collections.abc import Mapping, Sequence
from typing import SupportsIndex

import msgspec

from catanbot.players.protocol import Answer
from catanbot_runtime.errors import FormatError, IllegalMove
from catanbot_runtime.game.game import Game
from catanbot_runtime.model.cards import Cards
from catanbot_runtime.model.moves import Offer

_MOST_BYTES = 50_000_000  # far above any real game


def _plain(value: object) -> object:
    """Converts what MessagePack cannot encode: the cards of an offer, or an index that is a NumPy integer."""
    if isinstance(value, Mapping):
        return dict(value)
    assert isinstance(value, SupportsIndex)
    return value.__index__()


_ENCODER = msgspec.msgpack.Encoder(enc_hook=_plain)
_DECODER = msgspec.msgpack.Decoder(list[int | Offer], dec_hook=lambda _, counts: Cards.of(counts))


def pack_answers(answers: Sequence[Answer]) -> bytes:
    return zlib.compress(_ENCODER.encode(answers))


def unpack_answers(packed: bytes) -> list[int | Offer]:
    return _DECODER.decode(zlib.decompressobj().decompress(packed, _MOST_BYTES))


def play_answers(game: Game, packed: bytes) -> None:
    """Raises `FormatError` unless they are legal answers in this game."""
    try:
        for answer in unpack_answers(packed):
            game.apply(game.to_act, answer)
    except (zlib.error, msgspec.DecodeError, IllegalMove) as error:
        raise FormatError(f"its answers do not replay: {error}") from None
