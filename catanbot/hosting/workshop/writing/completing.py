"""The names or fields that may stand at the caret. The text is unfinished, so kinds are followed on its tokens."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from catanbot.hosting.workshop.writing.highlight import Sort, notes_of, tokens_of
from catanbot.hosting.workshop.writing.manual import glossary
from catanbot_compiler.check.library import library
from catanbot_compiler.language import builtins
from catanbot_compiler.language.kinds import Kind
from catanbot_compiler.syntax.source import normalise

_Scope = dict[str, Kind | None]  # None for a kind that only the checker could tell


class Completion(Struct):
    name: str
    sort: Sort
    about: str = ""
    suffix: str = ""  # what always follows it


class Completions(Struct):
    start: int  # each replaces the text from here to `end`
    end: int
    choices: list[Completion]


def complete(text: str, caret: int) -> Completions:
    text = normalise(text)
    tokens = tokens_of(text)
    typing = next((token for token in tokens if token.kind != "sign" and token.start < caret <= token.end), None)
    start, end = (typing.start, typing.end) if typing else (caret, caret)
    if (typing and typing.kind == "number") or any(note.start < caret <= note.end for note in notes_of(text)):
        return Completions(start, end, [])
    before = [token.text for token in tokens if token.end <= start]
    typed = text[start:caret].lower()
    candidates = {each.name: each for each in _candidates(before, [token.text for token in tokens])}
    matches = [each for name, each in candidates.items() if typed in name.lower()]
    return Completions(start, end, sorted(matches, key=lambda each: not each.name.lower().startswith(typed)))


def _candidates(before: list[str], words: list[str]) -> Iterator[Completion]:
    *earlier, statement = _statements(before)
    scope = _scope(earlier, statement)
    if statement[-1:] == ["."]:
        path = _path_ending(statement[:-1])
        if not (path and path[-1].isdigit()):  # or else it is a decimal point
            yield from _fields(_followed(path, scope)[0])
    elif statement[:1] in (["let"], ["fn"]) and "=" not in statement:
        if statement[-1] == ":":
            yield from (Completion(kind, "keyword") for kind in builtins.PARAMETER_KINDS)
    else:
        if not statement:
            yield from (Completion(part, "part", _about("part", part), ": ") for part in builtins.PARTS)
        yield from _values(scope)
        yield from _functions(words)
        yield from (Completion(word, "keyword", suffix=" ") for word in builtins.KEYWORDS)


def _fields(owner: Kind | None) -> Iterator[Completion]:
    for kind in builtins.FIELDS if owner is None else [owner]:
        for name, held in builtins.FIELDS.get(kind, {}).items():
            yield Completion(name, "field", _about(kind.value, name) or held.value)


def _values(scope: _Scope) -> Iterator[Completion]:
    for name, kind in reversed(scope.items()):  # the nearest first
        if name not in builtins.BOARD_NAMES:
            about = _about("value", name) if name in builtins.PART_VALUES else ""
            yield Completion(name, "board" if about else "own", about or (kind.value if kind else ""))
    for name in builtins.BUILT_IN_VALUES:
        yield Completion(name, "library", _about("built-in value", name))
    for name, kind in builtins.BOARD_NAMES.items():
        yield Completion(name, "board", _about("list", name) or kind.value)


def _functions(words: list[str]) -> Iterator[Completion]:
    for function in library().functions:
        if (name := function.name.text) not in builtins.BUILT_IN_VALUES:
            yield Completion(name, "library", _about("helper", name), "(" if function.parameters else "")
    for keyword, name, *rest in (each for each in _statements(words) if len(each) > 1):
        if keyword == "fn":
            yield Completion(name, "own", "your function", "(" if rest[:1] == ["("] and rest[1:2] != [")"] else "")
    yield from (Completion(name, "function", _about("function", name), "(") for name in builtins.PRIMITIVES)
    yield from (Completion(name, "function", _about("walk", name), "(") for name in builtins.WALKS)


def _about(table: str, name: str) -> str:
    return glossary().get((table, name), "")


def _statements(words: list[str]) -> list[list[str]]:
    statements: list[list[str]] = [[]]
    for word in words:
        if word == ";":
            statements.append([])
        else:
            statements[-1].append(word)
    return statements


def _scope(earlier: Sequence[list[str]], statement: list[str]) -> _Scope:
    """The names that are visible at the end of `statement`."""
    scope: _Scope = dict(builtins.BOARD_NAMES)
    if statement[:1] == ["fn"]:
        head = statement[2 : statement.index("=") if "=" in statement else None]
        for place, word in enumerate(head):
            if place and head[place - 1] in "(," and word.isidentifier():
                declared = head[place + 2 : place + 3] if head[place + 1 : place + 2] == [":"] else []
                scope[word] = builtins.PARAMETER_KINDS.get(declared[0]) if declared else Kind.NUMBER
    else:
        for let in earlier:
            if let[:1] == ["let"] and len(let) > 3:
                scope[let[1]] = _followed(let[3:], scope)[0]
        if statement[1:2] == [":"]:
            scope |= builtins.PARTS.get(statement[0], {})
    enclosing = [scope]
    for place, word in enumerate(statement):
        if word == "(":
            enclosing.append(dict(enclosing[-1]))
        elif word == ")" and len(enclosing) > 1:
            enclosing.pop()
        elif word == "in" and place:
            enclosing[-1][statement[place - 1]] = _followed(_path_starting(statement[place + 1 :]), enclosing[-1])[1]
    return enclosing[-1]


def _path_starting(words: list[str]) -> list[str]:
    """The name and its `.field`s with which `words` begin."""
    length = 1
    while words[length : length + 1] == ["."]:
        length += 2
    return words[:length]


def _path_ending(words: list[str]) -> list[str]:
    return _path_starting(words[::-1])[::-1]


def _followed(path: list[str], scope: _Scope) -> tuple[Kind | None, Kind | None]:
    """The kind at the end of a path such as `game.robber.corners`, and if that is a list, the kind of its items."""
    if not path or path != _path_starting(path):
        return None, None
    kind, items = scope.get(path[0]), builtins.BOARD_LISTS.get(path[0])
    for field in path[2::2]:
        if kind is None:
            return None, None
        items = builtins.FIELD_LISTS.get(kind, {}).get(field)
        kind = builtins.FIELDS.get(kind, {}).get(field)
    return kind, items.kind if items else None
