"""From the syntax tree to the checked program: statements, the order of functions, and recursion.

Each function is checked once, after those it calls, so its result's kind is known at every call and the Python
stack never holds more than one of the bot's bodies. `expressions.py` checks the bodies.
"""

from collections.abc import Iterable, Mapping

from catanbot_compiler import checked, syntax
from catanbot_compiler.errors import Fault, Refused
from catanbot_compiler.expressions import Callee, ExpressionChecker
from catanbot_compiler.functions import Functions, declared_kind
from catanbot_compiler.kinds import Kind
from catanbot_compiler.library import library
from catanbot_compiler.refusals import calls, names
from catanbot_compiler.refusals.site import Site
from catanbot_compiler.vocabulary import BUILT_IN_VALUES, PART_VALUES, PARTS


def check(bot: syntax.Bot, short_names: Mapping[str, str]) -> checked.Program:
    """The checked program of a bot whose declarations are sound, or `Refused` with every independent mistake."""
    return _ProgramChecker(bot, Functions(bot, short_names)).program()


class _ProgramChecker:
    def __init__(self, bot: syntax.Bot, functions: Functions) -> None:
        self._bot = bot
        self._functions = functions
        self._faults: list[Fault] = []
        self._checked: dict[str, checked.Function] = {}
        # The functions that wait for a callee to be checked, outermost first, and where each calls it.
        self._waiting: dict[str, syntax.Name] = {}
        # The library functions that reach nothing the bot has replaced.
        self._untouched: set[str] = set()
        self._lets: dict[checked.Variable, checked.Let] = {}
        self._lets_needed: dict[checked.Variable, set[checked.Variable]] = {}

    def program(self) -> checked.Program:
        parts = {}
        for statement in self._bot.statements:
            match statement:
                case syntax.Function():
                    self._require(statement)
                case syntax.Let():
                    self._let(statement)
                case syntax.Part():
                    parts[statement.name.text] = self._part(statement)
        if self._faults:
            # Two faults at one character are one mistake, found twice.
            raise Refused(*{fault.offset: fault for fault in reversed(self._faults)}.values())
        return checked.Program(self._checked, tuple(self._lets.values()), parts)

    def _let(self, let: syntax.Let) -> None:
        checker = self._checker(self._bot, let, self._lets, self._faults)
        body = checker.value(let.body)
        variable = checked.Variable(let.name.text, body.kind)
        self._lets_needed[variable] = {variable} | self._lets_behind(checker.variables_read)
        self._lets[variable] = checked.Let(variable, body, let.name.start)

    def _part(self, part: syntax.Part) -> checked.Part:
        name = part.name.text
        if name not in PARTS:
            self._faults.append(names.unknown_part(part.name))
        # A misnamed part may have been meant as any of them.
        values = tuple(checked.Variable(value, kind) for value, kind in PARTS.get(name, PART_VALUES).items())
        checker = self._checker(self._bot, part, (*values, *self._lets), self._faults)
        body = checker.number(part.body, f"{name}:")
        needed = self._lets_behind(checker.variables_read)
        return checked.Part(name, values, tuple(let for let in self._lets.values() if let.variable in needed), body)

    def _lets_behind(self, variables: Iterable[checked.Variable]) -> set[checked.Variable]:
        return {let for variable in variables for let in self._lets_needed.get(variable, ())}

    def _callee(self, function: syntax.Function) -> Callee:
        name = function.name.text
        self._require(function)
        # Only a function on a cycle is still unchecked here, and the cycle has been reported.
        result = self._checked[name].body.kind if name in self._checked else Kind.FAULTY
        return Callee(result, is_built_in_value=name in BUILT_IN_VALUES and name in self._untouched)

    def _require(self, function: syntax.Function) -> None:
        """Checks a function, unless that is done or under way, and first everything that it calls."""
        name = function.name.text
        if name in self._checked or name in self._waiting:
            return
        callees = self._functions.callees(function)
        for callee, place in callees.items():
            self._waiting[name] = place
            if callee in self._waiting:
                self._refuse_cycle(callee)
            self._require(self._functions.definitions[callee])
        if name in self._functions.own:
            self._checked[name] = self._own_function(function)
        else:
            self._checked[name] = self._library_function(function, callees)
        self._waiting.pop(name, None)

    def _refuse_cycle(self, start: str) -> None:
        path = list(self._waiting)
        cycle = {name: self._waiting[name] for name in path[path.index(start) :]}
        self._faults.append(calls.recursion(cycle, self._functions))

    def _own_function(self, function: syntax.Function) -> checked.Function:
        for parameter in function.parameters:
            if parameter.kind and declared_kind(parameter) is Kind.FAULTY:
                self._faults.append(names.unknown_kind(parameter.kind))
        return self._function(self._bot, function, self._faults)

    def _library_function(self, function: syntax.Function, callees: Iterable[str]) -> checked.Function:
        if self._untouched.issuperset(callees):
            self._untouched.add(function.name.text)
        for name in callees:
            if name in self._functions.own and name in self._checked:
                self._check_replacement(name, caller=function)
        # Only a replacement can put a library body at fault, and that has just been reported in the bot's own text.
        return self._function(library(), function, faults=[])

    def _check_replacement(self, name: str, caller: syntax.Function) -> None:
        """The library calls a function as the original is declared, and always for a number."""
        original, replacement = self._functions.library[name], self._functions.own[name]
        given = [declared_kind(parameter) for parameter in original.parameters]
        taken = [declared_kind(parameter) for parameter in replacement.parameters]
        result = self._checked[name].body.kind
        if len(given) != len(taken):
            self._faults.append(calls.replacement_takes("wrong_arity", replacement, original, caller))
        elif any(mine not in (theirs, Kind.FAULTY) for mine, theirs in zip(taken, given, strict=True)):
            self._faults.append(calls.replacement_takes("wrong_kind", replacement, original, caller))
        elif result not in (Kind.NUMBER, Kind.FAULTY):
            self._faults.append(calls.replacement_gives(replacement, result, caller))

    def _function(self, source: syntax.Bot, function: syntax.Function, faults: list[Fault]) -> checked.Function:
        parameters = tuple(checked.Variable(each.name.text, declared_kind(each)) for each in function.parameters)
        body = self._checker(source, function, parameters, faults).value(function.body)
        return checked.Function(function.name.text, parameters, body, source is not self._bot, function.name.start)

    def _checker(
        self, source: syntax.Bot, statement: syntax.Statement, visible: Iterable[checked.Variable], faults: list[Fault]
    ) -> ExpressionChecker:
        return ExpressionChecker(Site(source, statement, self._functions, faults), visible, self._callee)
