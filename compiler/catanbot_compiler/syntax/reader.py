"""Reads a bot's text to an AST. A syntax error's fix is tried before it is offered."""

from dataclasses import replace

from catanbot_compiler.diagnostics.errors import CompileAbort, Diagnostic, Edit
from catanbot_compiler.diagnostics.wording import write
from catanbot_compiler.language.builtins import MAX_LENGTH
from catanbot_compiler.syntax import ast
from catanbot_compiler.syntax.ambiguity import ambiguous_commas, skipped_code
from catanbot_compiler.syntax.errors import pasted
from catanbot_compiler.syntax.parser import parse
from catanbot_compiler.syntax.settings_note import read_depth
from catanbot_compiler.syntax.source import NOTE, scan, without_blanks

# Each try parses the whole text, so a long one gets fewer.
_MOST_TRIES = 8
_MOST_CHARACTERS_TRIED = 2 * MAX_LENGTH


def read(text: str) -> ast.Bot:
    """Parses a normalised text. Raises `CompileAbort`, or `BotError` for bad bytes or a bad settings note."""
    try:
        bot = _parse(text)
    except CompileAbort as abort:
        error = abort.diagnostics[0]
        if error.code == "ambiguous" and error.edit:
            following = _first_error(error.edit.apply(text))
            if following and following.code == "syntax":
                raise CompileAbort(replace(error, edit=None), *abort.diagnostics[1:]) from None
        if error.code != "syntax":
            raise
        raise CompileAbort(
            pasted.chat_reply(text, error) or pasted.html_entities(text, error) or _tried(text, error)
        ) from None
    read_depth(text)
    return bot


def _parse(text: str) -> ast.Bot:
    code = scan(text)
    if skipped := list(skipped_code(text, code)):
        raise CompileAbort(*skipped)
    try:
        bot = parse(code)
    except CompileAbort as abort:
        raise CompileAbort(pasted.damage(text, abort.diagnostics[0])) from None
    if commas := list(ambiguous_commas(text, bot)):
        raise CompileAbort(*commas)
    return bot


def _tried(text: str, error: Diagnostic) -> Diagnostic:
    """Keeps a fix only if its result parses. Other mistakes in that result, as the ! of `a && !b`, are mended too."""
    if error.edit is None:
        return error
    edit = error.edit
    for _ in range(min(_MOST_TRIES, _MOST_CHARACTERS_TRIED // len(text))):
        edited = edit.apply(text)
        following = _first_error(edited)
        if following is None or _is_elsewhere(following, edit, edited):
            fix = error.fix if edit is error.edit else write(edit.text)
            return replace(error, fix=fix, edit=_keeping_notes(text, edit))
        if following.edit is None:
            break
        edit = _composed(edit, following.edit, edited)
    return replace(error, fix=None, edit=None)


def _first_error(text: str) -> Diagnostic | None:
    try:
        _parse(text)
    except CompileAbort as abort:
        return abort.diagnostics[0]
    return None


def _is_elsewhere(error: Diagnostic, edit: Edit, edited: str) -> bool:
    """An edit also answers for the token after it, which must be able to follow."""
    end = edit.start + len(edit.text)
    if error.code in ("too_long", "too_deep"):
        return False
    if error.edit:
        return error.edit.start > end or error.edit.end < edit.start or (error.edit.start == end < error.edit.end)
    next_token = len(edited) - len(without_blanks(edited)[end:].lstrip())
    return not edit.start <= error.offset <= next_token


def _composed(first: Edit, second: Edit, between: str) -> Edit:
    """One edit with the effect of both. `between` is the text after the first."""
    first_end = first.start + len(first.text)
    start, end = min(first.start, second.start), max(first_end, second.end)
    text = between[start : second.start] + second.text + between[second.end : end]
    return Edit(start, first.end + end - first_end, text)


def _keeping_notes(text: str, edit: Edit) -> Edit:
    """A rewritten formula may have had notes between its lines. They go in front of it."""
    notes = NOTE.finditer(text, edit.start, edit.end)
    lost = "".join(f"{note[0]}\n" for note in notes if note[0] not in edit.text)
    return replace(edit, text=lost + edit.text)
