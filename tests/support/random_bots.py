"""Random accepted bots that cover the whole language, for property tests.

They lean toward the shapes that an optimiser rewrites, and toward scores that vary from one position to the next.
"""

import random
from typing import NamedTuple

from catanbot_compiler.diagnostics.errors import BotError
from catanbot_compiler.language.builtins import (
    BOARD_LISTS,
    BUILT_IN_VALUES,
    COMPARABLE,
    FIELD_LISTS,
    FIELDS,
    INDEXABLE,
    PARAMETER_KINDS,
    PARTS,
    RESOURCES,
    WALKS,
)
from catanbot_compiler.language.kinds import Kind
from catanbot_compiler.language.short_names import DEFAULT_SHORT_NAMES
from catanbot_compiler.pipeline import analyse

HUGE = "1" + "0" * 160
CONSTANTS = ("0", "1", "1", "2", "2", "3", "4", "5", "7", "10", "36", "100", "0.5", ".25", "0.1", "1.7")
ORDERINGS = ("<", "<=", ">", ">=", "==", "!=")
VARIABLE_NAMES = ("a", "b", "c", "e", "h", "r", "s", "x")  # few, so that they often hide each other
# The most items that nested walks may visit before only short lists are left to choose from.
MOST_VISITS = 1500

# Tests of one item, where {0} is the item and {seat} and {resource} are any values of those kinds.
USUAL_TESTS = {
    Kind.CORNER: (
        *["{0}.owner == me"] * 3,
        *("{0}.owner == {seat}", "{seat} == {0}.owner", "{0}.owner != {seat}", "{0}.owner != nobody"),
        *("{0}.owner != me", "{0}.owner == nobody", "{0}.buildable", "{0}.buildable", "{0}.open", "{0}.open"),
        *("{0}.building", "{0}.building == 2", "{0}.city", "{0}.settlement", "{0}.harbour", "{0}.coast"),
        *("roads_to(me, {0}) < 3", "roads_to({seat}, {0}) > roads_to(me, {0})"),
    ),
    Kind.EDGE: (
        *("{0}.owner == me", "{0}.owner == {seat}", "{0}.owner != me", "{0}.owner != nobody", "{0}.owner == nobody"),
        *("{0}.buildable", "{0}.buildable", "{0}.road"),
    ),
    Kind.HEX: (
        *("{0}.resource == {resource}", "{0}.resource == {resource}", "{0}.resource != {resource}", "{0}.robber"),
        *("not({0}.robber)", "{0}.desert", "{0}.pips > 2", "{0} == game.robber", "{0}.number == game.dice"),
    ),
    Kind.SEAT: ("{0} == me", "{0} != {seat}", "{0}.leads", "{0}.points >= me.points", "{0}.hand.total > 3"),
    Kind.HARBOUR: ("{0}.generic", "{0}.resource == {resource}", "{0}.ratio == 2"),
    Kind.RESOURCE: ("{0} == {resource}", "{0} != ore", "me.hand[{0}] > 0", "me.ratio[{0}] < 4"),
    Kind.DICE_TOTAL: ("{0}.value != 7", "{0}.rolled > {0}.pips", "{0}.value == game.dice"),
}


class Signature(NamedTuple):
    name: str
    parameters: tuple[Kind, ...]
    result: Kind = Kind.NUMBER


HELPERS = (
    Signature("spot", (Kind.CORNER,)),
    Signature("produces", (Kind.RESOURCE,)),
    Signature("short", (Kind.NUMBER, Kind.NUMBER)),
    Signature("settlement_ready", ()),
    Signature("city_ready", ()),
)
ROADS_TO = Signature("roads_to", (Kind.SEAT, Kind.CORNER))
REPLACEABLE = (*HELPERS, *HELPERS, *(Signature(name, ()) for name in BUILT_IN_VALUES), Signature("abs", (Kind.NUMBER,)))


class Scope(NamedTuple):
    variables: dict[str, Kind]
    depth: int
    visits: int = 1

    def deeper(self):
        return self._replace(depth=self.depth - 1)

    def named(self, kind):
        return [name for name, held in self.variables.items() if held is kind]


def random_bot(rng: random.Random) -> str:
    """The text of a bot that the compiler accepts. The same state of `rng` gives the same bot."""
    while True:
        text = _Writer(rng).bot()
        try:
            analyse(text)
        except BotError as error:
            # A replaced library function may close a cycle, and a part may count a rival's cards.
            # Any other refusal is a mistake here or in the compiler.
            if error.code not in ("too_slow", "too_long", "too_deep", "recursion", "hidden"):
                raise
        else:
            return text


def random_values(rng: random.Random, part: str, position: dict) -> dict:
    """Values for a part in a position's JSON form, as `reference.evaluate` takes them."""
    rivals = [seat for seat in range(len(position["seats"])) if seat != position["seat"]]
    given, wanted = rng.sample(RESOURCES, 2)
    values = {
        "default": rng.uniform(-50, 50),
        "gain": rng.choice([0.0, rng.uniform(-50, 50)]),
        "give": {given: rng.randint(1, 3)},
        "get": {wanted: rng.randint(1, 2)},
        "pays": set(rng.sample(list(FIELDS[Kind.PAYS]), rng.randint(0, 2))),
        "partner": rng.choice(rivals),
        "victim": rng.choice([*rivals, None]),
        "hex": rng.randrange(len(position["board"]["hexes"])),
        "card": rng.choice(RESOURCES),
    }
    return {name: values[name] for name in PARTS[part]}


class _Writer:
    def __init__(self, rng):
        self.rng = rng
        self.functions = [*HELPERS, ROADS_TO]

    def chance(self, probability):
        return self.rng.random() < probability

    def one_of(self, *weighted):
        """Runs one of some `(weight, writer)` pairs."""
        weights, writers = zip(*weighted, strict=True)
        return self.rng.choices(writers, weights)[0]()

    def bot(self):
        functions = [self.function(self.new_signature(f"f{number}")) for number in range(self.rng.randint(0, 3))]
        if self.chance(0.25):
            functions.append(self.function(self.rng.choice(REPLACEABLE)))
        lets, statements = {}, []
        for number in range(self.rng.randint(0, 3)):
            kind = self.any_kind(Scope(lets, 0))
            statements.append(f"let v{number} = {self.value(kind, Scope(dict(lets), 2))}")
            lets[f"v{number}"] = kind
        for part, values in PARTS.items():
            if not values or self.chance(0.2):
                statements.append(f"{part}: {self.terms(Scope(lets | dict(values), 3))}")
        for function in functions:
            statements.insert(self.rng.randint(0, len(statements)), function)
        return ";\n".join(statements)

    def new_signature(self, name):
        parameters = tuple(self.rng.choices(list(PARAMETER_KINDS.values()), k=self.rng.choice((0, 1, 1, 1, 2, 3))))
        inside = Scope({f"p{number}": kind for number, kind in enumerate(parameters)}, 0)
        return Signature(name, parameters, self.any_kind(inside))

    def function(self, signature):
        parameters = {f"p{number}": kind for number, kind in enumerate(signature.parameters)}
        self.functions = [each for each in self.functions if each.name != signature.name]
        body = self.value(signature.result, Scope(parameters, 2, visits=10))
        self.functions += [signature] * 2
        declared = (name if kind is Kind.NUMBER else f"{name}: {kind.value}" for name, kind in parameters.items())
        return f"fn {signature.name}({', '.join(declared)}) = {body}"

    def any_kind(self, scope):
        return Kind.NUMBER if self.chance(0.7) else self.rng.choice(self.kinds_at_hand(scope))

    def kinds_at_hand(self, scope):
        """Every kind but a number of which this scope can name a value. Those of its variables come more often."""
        always = [Kind.SEAT, Kind.HEX, Kind.RESOURCE, Kind.CARDS, Kind.LIKELY, Kind.DEV_CARDS, Kind.RATIOS, Kind.GAME]
        return always + [kind for kind in scope.variables.values() if kind is not Kind.NUMBER] * 4

    def terms(self, scope):
        """A weighted sum, as most real bots are. It names each let, so that few go unused."""
        terms = [self.number(scope) if self.chance(0.5) else self.walk(scope) for _ in range(self.rng.randint(1, 3))]
        terms += [self.reading(name, kind, scope) for name, kind in scope.variables.items() if self.chance(0.6)]
        weighted = [f"{self.rng.choice(CONSTANTS[1:])} * {term}" if self.chance(0.6) else term for term in terms]
        return weighted[0] + "".join(f" {self.rng.choice('++-')} {term}" for term in weighted[1:])

    def value(self, kind, scope):
        if kind is Kind.NUMBER:
            return self.number(scope)
        if scope.depth > 0 and self.chance(0.1):
            inner = scope.deeper()
            return f"if({self.test(inner)}, {self.value(kind, inner)}, {self.value(kind, inner)})"
        if scope.depth > 0 and self.chance(0.4) and (call := self.call(kind, scope)):
            return call
        fields = [
            f"{name}.{field}"
            for name, held in scope.variables.items()
            for field, result in FIELDS.get(held, {}).items()
            if result is kind
        ]
        return self.rng.choice(scope.named(kind) * 6 + fields * 2 + self.constants(kind, scope))

    def constants(self, kind, scope):
        """Values of a kind that need no variable."""
        match kind:
            case Kind.SEAT:
                return ["me", "me", "me", "me", "nobody", "game.current"]
            case Kind.RESOURCE:
                return [*RESOURCES, "game.robber.resource"]
            case Kind.HEX:
                return ["game.robber"]
            case Kind.GAME:
                return ["game"]
            case Kind.CARDS:
                seat = self.value(Kind.SEAT, scope.deeper())
                return [f"{seat}.{field}" for field in ("hand", "hand", "known", "income")] + ["game.bank"]
            case Kind.LIKELY:
                return [f"{self.value(Kind.SEAT, scope.deeper())}.likely"]
            case Kind.DEV_CARDS:
                return [f"{self.value(Kind.SEAT, scope.deeper())}.{self.rng.choice(('dev', 'played'))}"]
            case Kind.RATIOS:
                return [f"{self.value(Kind.SEAT, scope.deeper())}.ratio"]
        return []

    def call(self, result, scope):
        at_hand = {Kind.NUMBER, *self.kinds_at_hand(scope)}
        usable = [each for each in self.functions if each.result is result and at_hand.issuperset(each.parameters)]
        if not usable:
            return None
        function = self.rng.choice(usable)
        arguments = ", ".join(self.value(kind, scope.deeper()) for kind in function.parameters)
        return f"{function.name}({arguments})" if arguments or self.chance(0.5) else function.name

    def number(self, scope):
        """A number that may stand as an operand."""
        if scope.depth <= 0:
            return self.leaf(scope)
        inner = scope.deeper()
        return self.one_of(
            (5, lambda: self.leaf(scope)),
            (4, lambda: f"({self.arithmetic(inner)})"),
            (3, lambda: self.walk(scope)),
            (3, lambda: self.call(Kind.NUMBER, scope)),
            (2, lambda: self.primitive(inner)),
            (1.5, lambda: f"if({self.test(inner)}, {self.number(inner)}, {self.number(inner)})"),
            (1.5, lambda: f"({self.test(inner)})"),
            (0.7, lambda: "-" * self.rng.randint(1, 3) + self.number(inner)),
            (0.15, lambda: self.overflow(inner)),
        )

    def leaf(self, scope):
        kind = self.rng.choice(self.kinds_at_hand(scope))
        return self.one_of(
            (7, lambda: self.reading(self.value(kind, scope), kind, scope)),
            (2, lambda: self.rng.choice(CONSTANTS)),
            (4, lambda: self.rng.choice(scope.named(Kind.NUMBER) or BUILT_IN_VALUES)),
            (0.3, lambda: self.rng.choice(list(DEFAULT_SHORT_NAMES))),
        )

    def reading(self, value, kind, scope):
        """A number read from a value of any kind."""
        if kind is Kind.NUMBER:
            return value
        if kind is Kind.RESOURCE:
            return f"{self.value(self.rng.choice((Kind.CARDS, Kind.LIKELY, Kind.RATIOS)), scope.deeper())}[{value}]"
        if kind in INDEXABLE and self.chance(0.5):
            return f"{value}[{self.value(Kind.RESOURCE, scope.deeper())}]"
        field, result = self.rng.choice([each for each in FIELDS[kind].items() if each[1] is not Kind.LIST])
        return self.reading(f"{value}.{field}", result, scope)

    def arithmetic(self, scope):
        rest = (f" {self.rng.choice('++-**/')} {self.number(scope)}" for _ in range(self.rng.randint(1, 3)))
        return self.number(scope) + "".join(rest)

    def primitive(self, scope):
        name = self.rng.choice(("min", "max", "min", "max", "abs", "floor", "ceil", "round", "sqrt", "clamp"))
        count = self.rng.randint(2, 3) if name in ("min", "max") else 3 if name == "clamp" else 1
        arguments = (self.arithmetic(scope) if self.chance(0.3) else self.number(scope) for _ in range(count))
        return f"{name}({', '.join(arguments)})"

    def overflow(self, scope):
        """Infinity, NaN or -0, usually held within bounds so that the rest of the score still counts."""
        infinite = f"{self.number(scope)} * {HUGE} * {HUGE}"
        odd = self.rng.choice((infinite, f"-{infinite}", f"{infinite} * 0", f"-0 * {self.number(scope)}"))
        frame = self.rng.choice(("({})", "min(9, {})", "max(-9, {})", "({} > 0)", "not({})", "(1 / ({}))"))
        return frame.format(odd)

    def test(self, scope, item=None):
        """A condition, most often about the walk variable `item`. It may be a bare comparison."""
        item = item or self.rng.choice([None, *(name for name, kind in scope.variables.items() if kind in USUAL_TESTS)])
        inner = scope.deeper()
        return self.one_of(
            (9 if item else 0, lambda: self.usual_test(item, inner)),
            (4 if scope.depth >= 0 else 0, lambda: self.logic(inner, item)),
            (2, lambda: f"{self.number(inner)} {self.rng.choice(ORDERINGS)} {self.number(inner)}"),
            (1, lambda: self.equality(inner)),
            (1, lambda: self.number(inner)),
            (0.4, lambda: self.rng.choice(("0", "1", "2 > 1", "me == nobody", "ore == ore"))),
        )

    def usual_test(self, item, scope):
        test = self.rng.choice(USUAL_TESTS[scope.variables[item]])
        return test.format(item, seat=self.value(Kind.SEAT, scope), resource=self.value(Kind.RESOURCE, scope))

    def logic(self, scope, item):
        name = self.rng.choice(("and", "and", "or", "not"))
        count = 1 if name == "not" else self.rng.choice((2, 2, 3))
        return f"{name}({', '.join(self.test(scope, item if self.chance(0.8) else None) for _ in range(count))})"

    def equality(self, scope):
        kind = self.rng.choice([kind for kind in self.kinds_at_hand(scope) if kind in COMPARABLE])
        return f"{self.value(kind, scope)} {self.rng.choice(('==', '!='))} {self.value(kind, scope)}"

    def walk(self, scope):
        name = self.rng.choice((*WALKS, "sum", "sum", "sum", "count", "count", "max"))
        scope, clauses = scope.deeper(), []
        for _ in range(self.rng.choice((1, 1, 1, 2, 2, 3))):
            source, items = self.source(scope)
            item = self.rng.choice(VARIABLE_NAMES)
            scope = Scope({**scope.variables, item: items.kind}, scope.depth, scope.visits * items.most)
            clauses.append(f"{item} in {source}" + (f" where {self.test(scope, item)}" if self.chance(0.6) else ""))
        head = ", ".join(clauses)
        if name == "count" and self.chance(0.6):
            return f"count({head})"
        if name in ("count", "any", "all") or self.chance(0.15):
            return f"{name}({head}: {self.test(scope, item)})"
        reading = self.reading(item, items.kind, scope)
        body = self.one_of(
            (2, lambda: reading),
            (2, lambda: f"{reading} {self.rng.choice('+-*/')} {self.number(scope)}"),
            (2, lambda: self.number(scope)),
        )
        return f"{name}({head}: {body})"

    def source(self, scope):
        whole = [(name, BOARD_LISTS[name]) for name in (*BOARD_LISTS, "corners", "corners", "edges", "resources")]
        owners = [kind for kind in (Kind.HEX, *scope.variables.values()) if kind in FIELD_LISTS]
        owner = owners[-1] if self.chance(0.7) else self.rng.choice(owners)
        whole = [(name, items) for name, items in whole if scope.visits * items.most <= MOST_VISITS]
        if whole and self.chance(0.3 if len(owners) > 1 else 0.93):
            return self.rng.choice(whole)
        field, items = self.rng.choice(list(FIELD_LISTS[owner].items()))
        return f"{self.value(owner, scope.deeper())}.{field}", items


_NESTINGS = (
    ("corner a in game.robber.corners", "corner b in corners"),
    ("edge a in game.robber.edges", "edge b in edges", "corner c in b.ends"),
    ("corner a in corners", "hex b in a.hexes", "corner c in b.corners"),
    ("edge a in edges", "hex b in a.hexes", "corner c in b.corners"),
    ("edge a in edges", "corner b in a.ends", "corner c in b.neighbours"),
)
_TESTS_THAT_LOCATE = {"corner": ("{}.owner == me", "{}.open"), "edge": ("{}.buildable",), "hex": ("not({}.robber)",)}


def random_nested_walk(rng: random.Random) -> str:
    """One walk over places, whose tests are as often about an outer item as about the last."""
    kinds, clauses = {}, []
    for level in rng.choice(_NESTINGS):
        kind, clause = level.split(" ", 1)
        kinds[clause[0]] = kind
        item = rng.choice(list(kinds))
        test = rng.choice(_TESTS_THAT_LOCATE[kinds[item]]).format(item)
        clauses.append(clause + (f" where {test}" if rng.random() < 0.6 else ""))
    terms = [f"{item}.building / 3 + {item}.open" for item, kind in kinds.items() if kind == "corner"]
    return f"sum({', '.join(clauses)}: {' + '.join(terms)})"
