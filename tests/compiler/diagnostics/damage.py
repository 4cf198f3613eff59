"""Ways in which a bot's text gets damaged. Each takes a text and a `Random`, and gives a new text or None."""

import html
import re

from catanbot_compiler.syntax import ast
from catanbot_compiler.syntax.reader import read
from catanbot_compiler.syntax.source import SOFT_BREAKS, without_blanks

# To change a name where it is declared is to rename it, so these match only its uses.
_USE = r"\b(?<!fn )(?<!let )(?![^()=;]*\) *=(?!=))"
_LONG_NAME = _USE + r"[a-z][a-z_]{5,}\b"
_JOINED_NAME = _USE + r"[a-z]+(?:_[a-z]+)+\b"


def swap(pattern, *replacements):
    """Replaces one match in the code. A replacement is a template, or a function of the matched text and a `Random`."""

    def damage(text, random):
        if not (matches := list(re.finditer(pattern, without_blanks(text)))):
            return None
        found, new = random.choice(matches), random.choice(replacements)
        return (
            text[: found.start()]
            + (new(found[0], random) if callable(new) else found.expand(new))
            + text[found.end() :]
        )

    return damage


def foreign(function, *forms):
    """Writes one call in another language's form, which is given the arguments' texts."""

    def damage(text, random):
        bot = read(text)
        nodes = (node for statement in bot.statements for node in ast.descendants(statement.body))
        if not (calls := [node for node in nodes if isinstance(node, ast.Call) and node.name.text == function]):
            return None
        call = random.choice(calls)
        arguments = [bot.code[each.start : each.end] for each in call.arguments]
        return f"{text[: call.start]}({random.choice(forms)(*arguments)}){text[call.end :]}"

    return damage


def inside(*insertions):
    def insert(word, random):
        place = random.randrange(1, len(word))
        return word[:place] + random.choice(insertions) + word[place:]

    return insert


def _typo(word, random):
    place = random.randrange(1, len(word) - 1)
    before, letter, following, after = word[:place], word[place], word[place + 1], word[place + 2 :]
    return before + random.choice((following + letter, following, letter * 2 + following, "q" + following)) + after


def _grouped(*marks):
    return lambda digits, random: f"{int(digits):,}".replace(",", random.choice(marks))


def _soft_break(text, random):
    ends = [found.end() - 1 for found in re.finditer(r"#.*\n(?= *[^\s#])", text)]
    end = random.choice(ends) if ends else None
    return end and text[:end] + random.choice(SOFT_BREAKS) + text[end + 1 :]


def _in_a_reply(text, random):
    before = random.choice(
        ("Here is your bot:", "Sure!", "## My bot\n\nIt's built on `victory_points`, and it wins.", "")
    )
    after = random.choice(("Good luck!", "**How it works**\n\n- 100 * victory_points comes first (as usual)."))
    return f"{before}\n```{random.choice(('', 'text'))}\n{text}\n```\n{after}"


def _on_a_fence(text, random):
    lines = text.strip().split("\n")
    return random.choice((f"```{lines[0]}```", f"`{lines[0]}`")) if len(lines) == 1 and "#" not in text else None


def _slashes(text, random):
    starts = [found.start(1) for found in re.finditer(r"(?m)^[^#\n]*?(?:^|;) *(#)", text)]
    start = random.choice(starts) if starts else None
    return None if start is None else f"{text[:start]}//{text[start + 1 :]}"


# These have one natural repair, so a fix must restore the original.
REVERSIBLE = {
    "typo": swap(_LONG_NAME, _typo),
    "letter case": swap(_LONG_NAME, lambda word, _: word.capitalize(), lambda word, _: word.upper()),
    "camel case": swap(_JOINED_NAME, lambda word, _: re.sub("_(.)", lambda found: found[1].upper(), word)),
    "american": swap(r"(?<![a-z_])(neighb|harb)our", r"\1or"),
    "players' words": swap(r"\bgrain\b", "wheat", '"grain"', "\u201cWheat\u201d"),
    "spaces in a name": swap(_JOINED_NAME, lambda word, _: word.replace("_", " "), inside(" ")),
    "hyphens in a name": swap(_JOINED_NAME, lambda word, _: word.replace("_", "-")),
    "invisible character": swap(r"\b\w{2,}\b", inside("\u200b", "\ufeff", "\xad", "\u200d", "\u2060")),
    "cyrillic letter": swap(r"\b(?<!fn )(?<!let )([a-z_]{2,})o([a-z_]{2,})\b", "\\1\u043e\\2"),
    "grouped digits": swap(r"(?<![\w.])[1-9][0-9]*000\b", _grouped(",", " ", "\u202f", "_", "'")),
    "decimal comma": swap(r"(?<![\w.])([0-9]+)\.([0-9]{1,2})\b", r"\1,\2"),
    "exponent": swap(r"(?<![\w.])([1-9])00\b(?!\.)", r"\1e2", r"\g<1>00."),
    "typographic minus": swap("-", "\u2212", "\u2013"),
    "typographic times": swap(r" \* ", " \xd7 ", " \xb7 ", " x ", " \\\\* "),
    "full width": swap(r"[(),:;+0-9]", lambda sign, _: chr(ord(sign) + 0xFEE0)),
    "weight without times": swap(r"(?<=\+ )([0-9]+) \* (?=[a-z(])", r"\1 ", r"\1"),
    "html": swap("[<>]", lambda sign, _: html.escape(sign), lambda sign, _: f"&#{ord(sign)};"),
    "html space": swap(r"(?<=\S) (?=\S)", "&nbsp;", "&amp;nbsp;"),
    "markdown escape": swap("_", r"\\_"),
    "equals": swap("==", "=", "===", " is ", "= ="),
    "at least": swap(">=", "=>", "> =", "\u2265"),
    "not equal": swap("!=", "<>", "!==", "\u2260", " is not "),
    "and": foreign("and", lambda *tests: " && ".join(tests), lambda *tests: " and ".join(tests)),
    "or": foreign("or", lambda *tests: " || ".join(tests), lambda *tests: " or ".join(tests)),
    "not": foreign("not", lambda test: f"!({test})", lambda test: f"not {test}"),
    "if": foreign("if", "{} ? {} : {}".format, "{1} if {0} else {2}".format, "if {} then {} else {}".format),
    "declarer": swap(r"\blet ", "const ", "var ", ""),
    "def": swap(r"\bfn (?=\w+\()", "def ", "function ", "let ", ""),
    "where": swap(r"\bwhere\b", "if", "when"),
    "label": swap(r"\bscore:", "Score:", "scroe:", "score =", "score :="),
    "missing semicolon": swap(r";(?=\s*(?:let|fn|score:|robber:|answer:))", "", ","),
    "soft break": _soft_break,
    "chat reply": _in_a_reply,
    "backticks": _on_a_fence,
    "slashes": _slashes,
}

# These lose something, so a fix need only remove its refusal.
LOSSY = {
    "lost token": swap(r"\w+|\S", ""),
    "doubled token": swap(r"\w+|\S", r"\g<0> \g<0>"),
    "stray sign": swap(r"\w+|\S", *(rf"\g<0>{sign}" for sign in "()[]{},:;.=<>+-*/^%?!&|'`@\xb2\xe9")),
    "other word": swap(r"[a-z_]+", "me", "hand", "ore", "corners", "if", "not", "in", "x", "for", "victim", "depth"),
}
