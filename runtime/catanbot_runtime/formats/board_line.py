"""A board as one line of text, as a person types it from a table: `ore10 wool2 lumber9 / ... harbours any grain ...`.

Tiles, numbers and harbours each run in reading order, so a number may stand beside its tile or in a list after them.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import groupby, pairwise
from typing import NamedTuple

from catanbot_runtime.errors import FormatError, require
from catanbot_runtime.formats.board import MOST_HARBOURS
from catanbot_runtime.model.board import DICE_TOTALS, Board, make_board
from catanbot_runtime.model.cards import NO_RESOURCE, RESOURCE_INDEX, RESOURCE_SYNONYMS, RESOURCES
from catanbot_runtime.model.geometry import LARGE, STANDARD, Layout, Relation, layout_for
from catanbot_runtime.model.supply import SUPPLIES

# Where harbours sit unless the line gives a place. Stored lines depend on these, so they never change.
FRAMES: dict[Layout, Relation] = {
    STANDARD: ((0, 3), (1, 5), (10, 15), (11, 16), (26, 32), (33, 38), (42, 46), (47, 51), (49, 52)),
    LARGE: ((0, 3), (1, 5), (10, 15), (16, 21), (26, 32), (33, 40), (52, 58), (53, 59), (68, 72), (73, 77), (75, 78)),
}

_TILE_NAMES, _HARBOUR_NAMES = (*RESOURCES, "desert"), (*RESOURCES, "any")
_RESOURCES = {**RESOURCE_INDEX, **{synonym: RESOURCE_INDEX[name] for synonym, name in RESOURCE_SYNONYMS.items()}}
_TERRAINS = ("forest", "hills", "pasture", "fields", "mountains", "desert")
_TILES = _RESOURCES | {name: resource for resource, name in enumerate(_TERRAINS)}
_HARBOURS = _RESOURCES | dict.fromkeys(("any", "generic", "3:1"), NO_RESOURCE)
_TOKENS = tuple(str(total) for total in DICE_TOTALS if total != 7)
_BEFORE_HARBOURS = {"harbours", "harbors", "ports"}
_FILLERS = {"board", "tiles", "numbers", "harbour", "harbor", "port"}
_NO_HARBOURS = "none"
_MOST_CHARACTERS = 10_000

_WORD = re.compile(
    r"""
      (?P<skipped> \# [^\r\n]* | 2:1 (?![0-9]) | [\s,;/|:.()'"\u2018-\u201d\-\ufeff]+ )
    | (?P<text> 3:1 (?![0-9]) | [^\W\d_]+ ) (?: \s* @ \s* (?P<place> [0-9]* (?: \s* [-\u2010-\u2015] \s* [0-9]+ )? ) )?
    | (?: 0+ (?=[0-9]) )? (?P<other> [0-9]+ | . )
    """,
    re.VERBOSE,
)


class _Word(NamedTuple):
    text: str
    place: str | None  # what follows an @

    @property
    def is_number(self) -> bool:
        return self.text.isdecimal()

    def __str__(self) -> str:
        return self.text if self.place is None else f"{self.text}@{self.place}"


def write_board_line(board: Board) -> str:
    """The canonical line, which `read_board_line` turns into an equal board."""
    layout, frame = board.layout, FRAMES[board.layout]
    rows = (
        " ".join(f"{_TILE_NAMES[board.hex_resources[hex_]]}{board.hex_numbers[hex_] or ''}" for hex_ in row)
        for _, row in groupby(layout.hexes, lambda hex_: layout.hex_centres[hex_][1])
    )
    fills_frame = len(board.harbours) == len(frame)
    harbours = (
        _HARBOUR_NAMES[resource] + ("" if fills_frame and corners == frame[index] else "@{}-{}".format(*corners))
        for index, (resource, corners) in enumerate(zip(board.harbour_resources, board.harbour_corners, strict=True))
    )
    return f"{' / '.join(rows)} / harbours {' '.join(harbours) or _NO_HARBOURS}"


def read_board_line(line: str, seats: int | None = None) -> Board:
    """Raises `FormatError`, also for a board that has no desert or does not suit `seats`."""
    if not isinstance(line, str):
        raise FormatError(f"board: it is a line of text, such as 'ore10 wool2 ...', not {type(line).__name__}")
    require(len(line) <= _MOST_CHARACTERS, "board", f"it is over {_MOST_CHARACTERS:,} characters, far too long")
    land, harbour_words = _split(list(_words(line)))
    tiles = [_tile(word) for word in land if not word.is_number]
    numbers = _tokens([word.text for word in land if word.is_number], tiles)
    _check_deserts_are_bare(land)
    layout = min(FRAMES, key=lambda layout: abs(len(layout.hexes) - len(tiles)))
    has_none = harbour_words == [_Word(_NO_HARBOURS, None)]
    harbour_words = [] if has_none else harbour_words
    harbours = [_named(word, "harbour", _HARBOURS, _HARBOUR_NAMES) for word in harbour_words]
    all_placed = has_none or {word.place is None for word in harbour_words} == {False}

    require(tiles, "board", "it has no tiles; list them in reading order, as in 'ore10 wool2 lumber9 ...'")
    has_room = len(tiles) == len(layout.hexes)
    require(NO_RESOURCE in tiles or not has_room, "board", "there is no desert for the robber to start on")
    if wrong := list(_wrong_counts(layout, tiles, numbers, None if all_placed else harbours)):
        raise FormatError(f"board: {'. '.join(wrong)}")
    _check_numbers_fit_their_tiles(land)
    if seats is not None and layout is not layout_for(seats):
        suited = "5 or 6" if layout is LARGE else "2 to 4"
        raise FormatError(
            f"board: its {len(tiles)} tiles make the {layout.name} board, for {suited} seats, not {seats}"
        )
    tokens = map(int, numbers)
    hex_numbers = tuple(0 if tile == NO_RESOURCE else next(tokens) for tile in tiles)
    return make_board(layout, tuple(tiles), hex_numbers, _places(layout, harbour_words), tuple(harbours))


def names_a_tile(text: str) -> bool:
    return any(word.text in _TILES for word in _words(text))


def _words(line: str) -> Iterator[_Word]:
    for found in _WORD.finditer(unicodedata.normalize("NFKC", line).casefold()):
        if not found["skipped"] and found["text"] not in _FILLERS:
            yield _Word(found["text"] or found["other"], found["place"])


def _split(words: list[_Word]) -> tuple[list[_Word], list[_Word]]:
    """The tiles and numbers, and the harbours. Unless a word announces those, they follow the last numbered tile."""
    for index, word in enumerate(words):
        if word.text in _BEFORE_HARBOURS:
            return words[:index], words[index + 1 :]
    end = max((index + 1 for index, word in enumerate(words) if word.is_number), default=len(words))
    end += _numbers_lead(words)
    while end < len(words) and words[end].text == "desert":
        end += 1
    return words[:end], words[end:]


def _numbers_lead(words: Sequence[_Word]) -> bool:
    """Whether the line reads `10 ore`, and not `ore 10`."""
    return next((word.is_number for word in words if word.text not in ("desert", "0", "7")), False)


def _check_deserts_are_bare(land: Sequence[_Word]) -> None:
    """Where each number stands beside its tile, one beside a desert would silently move on to another tile."""
    pairs = list(pairwise(reversed(land) if _numbers_lead(land) else land))
    if not any(first.is_number and second.is_number for first, second in pairs):
        for tile, number in pairs:
            require(
                tile.text != "desert" or number.text not in _TOKENS, "board", f"a desert has no number, not {number}"
            )


def _check_numbers_fit_their_tiles(land: Sequence[_Word]) -> None:
    """A missing number and an extra one make the right count, and would shift all those between them."""
    step = -1 if _numbers_lead(land) else 1
    words = [word for word in land[::step] if word.text not in ("0", "7")]
    runs = [list(run) for _, run in groupby(words, lambda word: word.is_number)]
    for tiles, numbers in zip(runs[::2], runs[1::2], strict=False):
        fertile, typed = sum(tile.text != "desert" for tile in tiles), " ".join(map(str, (tiles + numbers)[::step]))
        require(fertile == len(numbers), "board", f"'{typed}' needs a number for each tile but a desert")


def _tile(word: _Word) -> int:
    is_harbour = word.place is not None or (word.text in _HARBOURS and word.text not in _TILES)
    require(not is_harbour, "board", f"'{word}' stands among the tiles; harbours come last, after the word 'harbours'")
    return _named(word, "tile", _TILES, _TILE_NAMES)


def _named(word: _Word, kind: str, known: dict[str, int], names: Sequence[str]) -> int:
    if word.text not in known:
        close = get_close_matches(word.text, known, n=1, cutoff=0.7)
        advice = f"did you mean '{close[0]}'?" if close else f"the {kind}s are {', '.join(names)}"
        raise FormatError(f"board: '{word.text}' is not a {kind}; {advice}")
    return known[word.text]


def _tokens(numbers: list[str], tiles: Sequence[int]) -> list[str]:
    """Without any 0 or 7 that holds a desert's place."""
    tokens: list[str] = []
    for index, number in enumerate(numbers):
        if number in _TOKENS:
            tokens.append(number)
        else:
            on_desert = len(numbers) != len(tiles) or tiles[index] == NO_RESOURCE
            problem = f"{number} is not a token: they run from 2 to 12, without 7"
            require(number in ("0", "7") and on_desert and NO_RESOURCE in tiles, "board", problem)
    return tokens


def _wrong_counts(layout: Layout, tiles: list[int], numbers: list[str], harbours: list[int] | None) -> Iterator[str]:
    """`harbours` is None where each has its own place, since there may then be any number."""
    box, has_room = SUPPLIES[layout], len(tiles) == len(layout.hexes)
    if not has_room:
        given, boxed = ([_TILE_NAMES[tile] for tile in each] for each in (tiles, box.tiles))
        yield _against_the_box("tiles", given, boxed, len(boxed))
    fertile = len(tiles) - tiles.count(NO_RESOURCE)
    if len(numbers) != (wanted := fertile if has_room else len(box.tokens)):
        yield _against_the_box("numbers", numbers, list(map(str, sorted(box.tokens))), wanted)
    if harbours is not None and len(harbours) != len(box.harbours):
        given, boxed = ([_HARBOUR_NAMES[harbour] for harbour in each] for each in (harbours, box.harbours))
        yield _against_the_box("harbours", given, boxed, len(boxed))


def _against_the_box(what: str, given: Sequence[str], boxed: Sequence[str], wanted: int) -> str:
    differences = {"missing": Counter(boxed) - Counter(given), "extra": Counter(given) - Counter(boxed)}
    listed = "; ".join(
        f"{label}: {', '.join(name + f' x{count}' * (count > 1) for name, count in counts.items())}"
        for label, counts in differences.items()
        if counts
    )
    return f"{wanted} {what} are needed, not {len(given)}" + (f" (against the box, {listed})" if listed else "")


def _places(layout: Layout, harbours: Sequence[_Word]) -> Relation:
    require(len(harbours) <= MOST_HARBOURS, "board", f"it may have {MOST_HARBOURS} harbours, not {len(harbours)}")
    coast = {tuple(map(str, ends)): ends for ends in map(layout.edge_ends.__getitem__, layout.shore)}
    places: list[tuple[int, ...]] = []
    for index, word in enumerate(harbours):
        if word.place is None:
            place = FRAMES[layout][index]
        else:
            corners = tuple(re.findall("[0-9]+", word.place))
            place = coast.get(corners) or coast.get(corners[::-1], ())
            require(
                place, "board", f"'{word}' does not give the two corners of an edge on the coast, as grain@0-3 does"
            )
        require(place not in places, "board", "two harbours are at {}-{}".format(*place))
        places.append(place)
    return tuple(places)
