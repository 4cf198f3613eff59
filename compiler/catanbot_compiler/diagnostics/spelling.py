"""Suggests the existing names that an author probably meant."""

import re
from collections.abc import Iterable

from catanbot_compiler.diagnostics.errors import Edit

MOST_SUGGESTIONS = 3
LONGEST_COMPARED = 40
_MOST_WORDS = 6  # in one name

_WORD = re.compile(r"\w+")
_WORDS = re.compile(r"\w++(?:(?: ++|-)\w++)*+")

_BRITISH = {"neighbor": "neighbour", "harbor": "harbour"}

# Synonyms from other editions and languages. One is suggested only where the name that it stands for exists.
_SYNONYMS = {
    "lumber": "wood timber forest",
    "brick": "clay hills",
    "wool": "sheep pasture",
    "grain": "wheat corn fields",
    "ore": "stone rock iron mountains",
    "seat": "player",
    "seats": "players",
    "rivals": "opponents enemies others",
    "me": "self my player",
    "nobody": "none null nil",
    "hex": "tile",
    "hexes": "tiles",
    "corner": "vertex node intersection",
    "corners": "vertices nodes intersections ends",
    "ends": "corners vertices nodes",
    "neighbours": "adjacent corners",
    "edge": "road path",
    "edges": "roads paths",
    "harbour": "port",
    "harbours": "ports",
    "number": "int float num bool value token",
    "value": "number total",
    "points": "vp score victory_points",
    "score": "eval evaluate evaluation",
    "hand": "cards resources",
    "likely": "expected probable",
    "roads_to": "distance road_distance",
    "dev": "dev_cards development_cards development",
    "total": "count size length sum",
    "ratio": "rate",
    "owner": "player seat",
    "resource": "type terrain",
    "knight": "soldier",
    "avg": "average mean",
    "count": "len length size",
    "any": "exists some",
    "all": "every",
    "max": "maximum",
    "min": "minimum",
    "answer": "accept respond reply",
    "offer": "trade propose",
    "robber": "rob steal thief",
    "discard": "drop throw",
}
_MEANINGS = {
    word: [meaning for meaning, others in _SYNONYMS.items() if word in others.split()]
    for words in _SYNONYMS.values()
    for word in words.split()
}


def british(word: str) -> str:
    for american, spelling in _BRITISH.items():
        word = word.replace(american, spelling)
    return word


def is_synonym(word: str, meaning: str) -> bool:
    return meaning in _MEANINGS.get(word.lower(), ())


def nearest(word: str, candidates: Iterable[str]) -> list[str]:
    """The likeliest candidates, or none if none is similar.

    It tries, in order: differences of letter case and underscores, synonyms, small edit distances, and longer
    names that contain the word.
    """
    if len(word) > LONGEST_COMPARED:
        return []
    names = [name for name in dict.fromkeys(candidates) if name != word]
    plain = _plain(word)
    found = (
        [name for name in names if _plain(name) == plain]
        or [name for name in names if is_synonym(word, name)]
        or _fewest_edits(plain, names)
        or [name for name in names if set(word.lower().split("_")) < set(name.split("_"))]
    )
    return found[:MOST_SUGGESTIONS]


def rejoined(code: str, offset: int, names: Iterable[str]) -> Edit | None:
    """Mends a name that spaces or hyphens have split, as `victory points`, if one of its pieces is at `offset`."""
    known = {_plain(name): name for name in sorted(names)}
    run = next((run for run in _WORDS.finditer(code) if run.start() <= offset < run.end()), None)
    words = list(_WORD.finditer(code, *run.span())) if run else []
    here = next((index for index, word in enumerate(words) if word.start() <= offset < word.end()), 0)
    for count in range(_MOST_WORDS, 1, -1):
        for first in range(max(0, here - count + 1), min(here, len(words) - count) + 1):
            pieces = words[first : first + count]
            if name := known.get(_plain("".join(piece[0] for piece in pieces))):
                return Edit(pieces[0].start(), pieces[-1].end(), name)
    return None


def _plain(word: str) -> str:
    return british(word.lower()).replace("_", "")


def _fewest_edits(plain: str, names: list[str]) -> list[str]:
    # Imported here because only a refused bot needs it, and it would slow `import catanbot`.
    from rapidfuzz.distance import OSA

    # A name with another number in it, as `w2` beside `w1`, is another name and no slip.
    digits = re.findall("[0-9]+", plain)
    alike = (name for name in names if not digits or re.findall("[0-9]+", name) in ([], digits))
    edits = {name: OSA.distance(plain, _plain(name)) for name in alike}
    fewest = min([len(plain) // 3, *edits.values()])
    return [name for name, count in edits.items() if count == fewest]
