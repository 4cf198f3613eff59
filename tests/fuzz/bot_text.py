"""A bot's file gives a bot or a `BotError`. A bot agrees with the reference interpreter, optimised or not."""

import re
from functools import cache
from random import Random

from catanbot import Bot, BotError, compile_bot
from catanbot_compiler.cost.itemise import costs_by_part
from catanbot_compiler.language.builtins import FIELDS, PART_VALUES, PARTS, PRIMITIVES, RESERVED, WALKS
from catanbot_compiler.syntax.source import decode
from tests.compiler.diagnostics.mistakes import BY_CODE, MARK
from tests.compiler.refusing import assert_fix_works
from tests.support import conformance
from tests.support.agreement import assert_agrees
from tests.support.random_bots import random_bot
from tests.support.views import game_in

_FIELDS = [sorted(fields) for fields in FIELDS.values()]
_NUMBERS = ["0", "1", "2", "7", "0.1", ".5", "9" * 308, "9" * 400, f"0.{'0' * 322}5", "9007199254740993"]
_SIGNS = [*"()[]{},:;.=^%?!&|#'\"`\\\n\r", "&&", "//", "=>", "```", "1e9", "for", "else", "return", "\r\n"]
_SIGNS += ["&gt;", "\n```\n", "\n# catanbot: depth=2\n", "1,000", "0,5"]
_ODDITIES = [*"\v\0\x1b\x1c\x85\xa0\xad\xb2\xe9\u0663\u200b\u2028\u2212\u201c\ufeff\ufffd\uff08\U0001f3b2"]
_OPERATORS = ["+", "-", "*", "/", "<", "<=", ">", ">=", "==", "!="]
_NAMES = [sorted(names) for names in (RESERVED, PARTS, PART_VALUES, PRIMITIVES, WALKS)]
_CLASSES = [*_FIELDS, *_NAMES, _NUMBERS, _SIGNS, _ODDITIES, _OPERATORS]
_WRAPPERS = ["({})", "-{}", "if({0}, {0}, 0)", "floor({})", "sqrt({})", "0 * {}", "1 / {}", "sum(z in rivals: {})"]
_TOKEN = re.compile(r"#.*|[0-9.]*[0-9]|\w+|[<>=!]=|\s+|.")
_VALUE = re.compile(r"(?<![\w.])[\w.]++(?:\((?:[^()]|\([^()]*\))*\))?")


@cache
def seeds():
    texts = [row.text for row in (*conformance.accepted(), *conformance.refused()) if len(row.text) < 1500]
    texts += [text.replace(MARK, "") for mistakes in BY_CODE.values() for text in mistakes.values() if len(text) < 1500]
    files = [text.encode(errors="surrogatepass") for text in texts]
    return [*files, *("# café\r\n1".encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252"))]


def mutate(data, random):
    if random.random() < 0.02:
        return random_bot(random).encode()
    text, donor = (file.decode(errors="replace") for file in (data, random.choice(seeds())))
    for _ in range(random.choice((1, 1, 2, 3))):
        text = random.choice((_with_other_tokens, _with_other_value))(text, donor, random)
    return text.encode()


def _with_other_tokens(text, donor, random):
    tokens = _TOKEN.findall(text) or [""]
    place = random.randrange(len(tokens))
    alike = random.choice([each for each in _CLASSES if tokens[place] in each] or [tokens])
    start = random.randint(0, len(donor))
    new = random.choice(([random.choice(alike)], [random.choice(random.choice(_CLASSES))], donor[start:][:40], []))
    tokens[place : place + random.choice((0, 1, 1, 1, 3))] = new
    return "".join(tokens)


def _with_other_value(text, donor, random):
    values = list(_VALUE.finditer(text))
    if not values:
        return donor
    old = random.choice(values)
    other = random.choice(random.choice((_VALUE.findall(donor) or _NUMBERS, _VALUE.findall(text), _NUMBERS)))
    joined = f"({old[0]} {random.choice(_OPERATORS)} {other})"
    new = random.choice((other, joined, random.choice(_WRAPPERS).format(old[0])))
    return text[: old.start()] + new + text[old.end() :]


@cache
def _views():
    games = map(game_in, ("answer", "build", "discard"))
    return [game.view(game.to_act) for game in games]


def _check_refusal(error):
    offsets = [each.offset for each in error.errors]
    assert offsets == sorted(offsets)
    assert 0 <= offsets[0] <= offsets[-1] <= len(error.text)
    assert error.render().replace("\n", "").isprintable()
    if error.edit:
        assert_fix_works(error)


def check(data):
    text = decode(data)
    try:
        compiled = compile_bot(text)
    except BotError as error:
        _check_refusal(error)
        return False
    assert compile_bot(compiled.text).hash == compiled.hash
    assert_agrees(text, _views()[:2], Random(0))
    analysis = compiled._analysis
    assert max(part.steps for part in costs_by_part(analysis)) == compiled.max_steps
    for warning in compiled.warnings:
        assert warning.render().replace("\n", "").isprintable()
    bot, view = Bot(compiled, seed=0), _views()[-1]
    explanation = bot.explain(view)
    assert explanation.options[0].option == view.decision.options[bot.choose(view)]
    assert "".join(explanation.lines(3, 3))
    return True
