"""What a checked list holds."""

from catanbot_compiler.check import typed_ast
from catanbot_compiler.language.builtins import BOARD_LISTS, FIELD_LISTS, Items


def items_of(source: typed_ast.Expression) -> Items:
    """The kind and greatest number of the items of an expression of kind `LIST`."""
    if isinstance(source, typed_ast.Field):
        return FIELD_LISTS[source.subject.kind][source.name]
    assert isinstance(source, typed_ast.BoardName), "nothing else can be a list"
    return BOARD_LISTS[source.name]
