"""Checks that IR is well typed and well scoped. The tests run it after lowering and after every pass."""

from collections.abc import Sequence

from catanbot_compiler.ir import nodes as ir
from catanbot_compiler.ir import types as t
from catanbot_compiler.ir.inputs import Input


class InvalidIR(Exception):
    """The compiler has a bug. No bot's text should cause this."""


def verify(entries: Sequence[ir.Function]) -> None:
    """Checks a whole program. An entry may read only its parameters and inputs, and returns numbers."""
    for function in ir.in_call_order(entries):
        verify_body(function.body)
    for entry in entries:
        if unbound := sorted(read.hint for read in entry.reads if not isinstance(read, Input)):
            raise InvalidIR(f"{entry.hint} reads {', '.join(unbound)}, which nothing binds")
        result = entry.body.type
        if not all(t.fits(each, t.NUMBER) for each in (result.of if result.name == "tuple" else [result])):
            raise InvalidIR(f"{entry.hint} returns {result}")


def verify_body(body: ir.Node) -> None:
    """Checks one function's body, without the bodies of the functions that it calls."""
    for node in ir.descendants(body):
        actual, expected = [child.type for child in node.children], _operand_types(node)
        if len(actual) != len(expected) or not all(map(t.fits, actual, expected)):
            name = node.opcode.name if isinstance(node, ir.Op) else type(node).__name__
            raise InvalidIR(f"{name} takes {t.tuple_of(*expected)}, but is given {t.tuple_of(*actual)}")
        match node:
            case ir.Const(type=type_, value=value) if type_ is not t.NUMBER:
                if not (isinstance(value, int) and value >= 0 and (type_.limit is None or value < type_.limit)):
                    raise InvalidIR(f"{value!r} is not a constant of type {type_}")
            case ir.Var() if node.type is t.STREAM or node.type.name == "tuple":
                raise InvalidIR(f"the variable {node.hint} holds a {node.type}")
            case ir.Bind():
                for place, (variable, bound_to) in enumerate(node.bindings):
                    if not bound_to.free.isdisjoint(node.variables[place:]):
                        raise InvalidIR(f"the value of {variable.hint} reads a variable that is not yet bound")


def _operand_types(node: ir.Node) -> Sequence[t.Type]:
    match node:
        case ir.Op():
            return node.opcode.signature(tuple(child.type for child in node.children))[0]
        case ir.Chain():
            return [t.NUMBER] * (len(node.operators) + 1)
        case ir.If():
            return [t.NUMBER, node.type, node.type]
        case ir.Logic():
            return [t.BOOL] * len(node.children)
        case ir.BulkCharge():
            return [t.INT, node.type]
        case ir.Bind():
            return [*(variable.type for variable in node.variables), node.type]
        case ir.Unpack():
            return [t.tuple_of(*(variable.type for variable in node.variables)), node.type]
        case ir.Call():
            return [parameter.type for parameter in node.function.parameters]
        case ir.Reduce():
            return [t.STREAM]
        case ir.ForEach() | ir.Filter():
            head = t.list_of(node.variable.type) if isinstance(node, ir.ForEach) else t.NUMBER
            return [head, t.STREAM if node.children[1].type is t.STREAM else t.NUMBER]
    return [child.type for child in node.children]
