"""SHA-256, for the same chance as `rng` gives. A stream's fixed prefix is absorbed once, and copied for each number."""

from math import isqrt
from typing import Annotated

from catanbot_runtime.native.memory import Array, Byte, Struct, Word, clear, uninitialised

_BLOCK, _LENGTH_AT, _WORD = 64, 56, 0xFFFFFFFF
_PRIMES = [number for number in range(2, 312) if all(number % factor for factor in range(2, isqrt(number) + 1))]
_START = tuple(int(prime ** (1 / 2) % 1 * 2**32) for prime in _PRIMES[:8])
ROUND_CONSTANTS = tuple(int(prime ** (1 / 3) % 1 * 2**32) for prime in _PRIMES)

Text = Annotated[Array[Byte], 2048]  # a seed has at most 1,234 digits


class Hash(Struct):
    words: Annotated[Array[Word], 8]
    block: Annotated[Array[Byte], _BLOCK]  # zeros follow the bytes that have been absorbed
    length: int


class _Schedule(Struct):
    words: Annotated[Array[Word], len(ROUND_CONSTANTS)]


def start(hash_: Hash) -> None:
    clear(hash_)
    for index in range(8):
        hash_.words[index] = _START[index]


def start_with(hash_: Hash, text: Text, length: int) -> None:
    start(hash_)
    for index in range(length):
        absorb(hash_, text[index])


def absorb(hash_: Hash, byte: int) -> None:
    hash_.block[hash_.length & _BLOCK - 1] = byte
    hash_.length += 1
    if not hash_.length & _BLOCK - 1:
        compress(hash_)
        clear(hash_.block)


def absorb_number(hash_: Hash, number: int) -> None:
    if number >= 10:
        absorb_number(hash_, number // 10)
    absorb(hash_, ord("0") + number % 10)


def finish(hash_: Hash, number: int) -> None:
    """Ends the message with a number, and leaves the digest in `words`."""
    absorb_number(hash_, number)
    bits = 8 * hash_.length
    absorb(hash_, 0x80)
    if hash_.length & _BLOCK - 1 > _LENGTH_AT:
        compress(hash_)
        clear(hash_.block)
    hash_.block[_BLOCK - 2], hash_.block[_BLOCK - 1] = bits >> 8, bits
    compress(hash_)


def divide(hash_: Hash, divisor: int) -> int:
    """Divides the first 128 bits of a digest in place, and returns the remainder."""
    remainder = 0
    for index in range(4):
        part = remainder << 32 | hash_.words[index]
        hash_.words[index], remainder = part // divisor, part % divisor
    return remainder


def compress(hash_: Hash) -> None:
    """`build` replaces this with the processor's own instructions, where it has them."""
    w, block, words = uninitialised(_Schedule).words, hash_.block, hash_.words
    for i in range(16):
        w[i] = block[4 * i] << 24 | block[4 * i + 1] << 16 | block[4 * i + 2] << 8 | block[4 * i + 3]
    for i in range(16, 64):
        early, late = w[i - 15], w[i - 2]
        w[i] = w[i - 16] + (_mix(early, 7, 18) ^ early >> 3) + w[i - 7] + (_mix(late, 17, 19) ^ late >> 10)
    a, b, c, d, e, f, g, h = words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7]
    for i in range(64):
        first = h + (_mix(e, 6, 11) ^ _rotate(e, 25)) + (e & f ^ ~e & g) + ROUND_CONSTANTS[i] + w[i]
        second = (_mix(a, 2, 13) ^ _rotate(a, 22)) + (a & b ^ a & c ^ b & c)
        a, b, c, d, e, f, g, h = first + second & _WORD, a, b, c, d + first & _WORD, e, f, g
    for i, word in enumerate((a, b, c, d, e, f, g, h)):
        words[i] += word


def _mix(word: int, first: int, second: int) -> int:
    return _rotate(word, first) ^ _rotate(word, second)


def _rotate(word: int, places: int) -> int:
    return (word >> places | word << 32 - places) & _WORD
