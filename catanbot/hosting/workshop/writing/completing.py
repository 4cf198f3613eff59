"""Completes names and fields at the caret. The text may not parse, so this infers kinds from its tokens."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from catanbot.hosting.workshop.writing.highlight import TokenClass, comments_of, tokens_of
from catanbot.hosting.workshop.writing.manual import glossary
from catanbot_compiler.check.library import library
from catanbot_compiler.language import builtins
from catanbot_compiler.language.kinds import Kind
from catanbot_compiler.language.short_names import DEFAULT_SHORT_NAMES
from catanbot_compiler.syntax.lexer import Token
from catanbot_compiler.syntax.source import normalise

_Scope = dict[str, Kind | None]  # None where the tokens alone do not give the kind


class Completion(Struct):
    name: str
    token_class: TokenClass
    description: str = ""
    suffix: str = ""  # text to insert after the name, such as "("
    is_short: bool = False  # an old name, which is understood but not suggested


class Completions(Struct):
    start: int  # a completion replaces the text from `start` to `end`
    end: int
    choices: list[Completion]


def complete(text: str, caret: int) -> Completions:
    text = normalise(text)
    tokens = tokens_of(text)
    typing = next((token for token in tokens if token.kind != "sign" and token.start < caret <= token.end), None)
    start, end = (typing.start, typing.end) if typing else (caret, caret)
    if (typing and typing.kind == "number") or any(span.start < caret <= span.end for span in comments_of(text)):
        return Completions(start, end, [])
    candidates = names_at(tokens, start)
    if text[start:end] not in candidates and text[caret:end] in candidates:  # typing in front of a finished word
        end = caret
    word, typed = text[start:end], text[start:caret].lower()
    if word in candidates and caret < end:
        return Completions(start, end, [candidates[word]])
    matches = [
        each for name, each in candidates.items() if name == word or (typed in name.lower() and not each.is_short)
    ]
    return Completions(
        start, end, sorted(matches, key=lambda each: (each.name != word, not each.name.lower().startswith(typed)))
    )


def names_at(tokens: Sequence[Token], start: int) -> dict[str, Completion]:
    """Every name that a word at this offset could be."""
    before = [token.text for token in tokens if token.end <= start]
    return {each.name: each for each in _candidates(before, [token.text for token in tokens])}


def _candidates(before: list[str], words: list[str]) -> Iterator[Completion]:
    *earlier, statement = _statements(before)
    scope = _scope(earlier, statement)
    if statement[-1:] == ["."]:
        path = _path_ending(statement[:-1])
        if not (path and path[-1].isdigit()):  # otherwise the dot is a decimal point
            yield from _fields(_kinds_of_path(path, scope)[0])
    elif statement[:1] in (["let"], ["fn"]) and "=" not in statement:
        if statement[-1] == ":":
            yield from (Completion(kind, "keyword") for kind in builtins.PARAMETER_KINDS)
    elif statement[-1:] != ["for"]:  # after which a new name is declared
        if not statement:
            yield from (Completion(part, "part", _describe("part", part), ": ") for part in builtins.PARTS)
        yield from _values(scope)
        yield from _functions(words)
        yield from (Completion(word, "keyword", suffix=" ") for word in builtins.KEYWORDS)


def _fields(owner: Kind | None) -> Iterator[Completion]:
    for kind in builtins.FIELDS if owner is None else [owner]:
        for name, held in builtins.FIELDS.get(kind, {}).items():
            yield Completion(name, "field", _describe(kind.value, name) or held.value)


def _values(scope: _Scope) -> Iterator[Completion]:
    for name, kind in reversed(scope.items()):  # the nearest first
        if name not in builtins.BOARD_NAMES:
            about = _describe("value", name) if name in builtins.PART_VALUES else ""
            yield Completion(name, "board" if about else "own", about or (kind.value if kind else ""))
    for name in builtins.BUILT_IN_VALUES:
        yield Completion(name, "library", _describe("built-in value", name))
    for name, full in DEFAULT_SHORT_NAMES.items():
        if name not in scope:
            yield Completion(name, "library", f"short for {full}: {_describe('built-in value', full)}", is_short=True)
    for name, kind in builtins.BOARD_NAMES.items():
        yield Completion(name, "board", _describe("list", name) or kind.value)


def _functions(words: list[str]) -> Iterator[Completion]:
    for function in library().functions:
        if (name := function.name.text) not in builtins.BUILT_IN_VALUES:
            yield Completion(name, "library", _describe("helper", name), "(" if function.parameters else "")
    for keyword, name, *rest in (each for each in _statements(words) if len(each) > 1):
        if keyword == "fn":
            yield Completion(name, "own", "your function", "(" if rest[:1] == ["("] and rest[1:2] != [")"] else "")
    yield from (Completion(name, "function", _describe("function", name), "(") for name in builtins.PRIMITIVES)
    yield from (Completion(name, "function", _describe("walk", name), "(") for name in builtins.WALKS)


def _describe(table: str, name: str) -> str:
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
                scope[let[1]] = _kinds_of_path(let[3:], scope)[0]
        if statement[1:2] == [":"]:
            scope |= builtins.PARTS.get(statement[0], {})
    enclosing = [scope]
    for place, word in enumerate(statement):
        if word == "(":
            enclosing.append(dict(enclosing[-1]))
        elif word == ")" and len(enclosing) > 1:
            enclosing.pop()
        elif word == "in" and place:
            _, item_kind = _kinds_of_path(_path_starting(statement[place + 1 :]), enclosing[-1])
            enclosing[-1][statement[place - 1]] = item_kind
    return enclosing[-1]


def _path_starting(words: list[str]) -> list[str]:
    """The name and its `.field`s with which `words` begin."""
    length = 1
    while words[length : length + 1] == ["."]:
        length += 2
    return words[:length]


def _path_ending(words: list[str]) -> list[str]:
    return _path_starting(words[::-1])[::-1]


def _kinds_of_path(path: list[str], scope: _Scope) -> tuple[Kind | None, Kind | None]:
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
