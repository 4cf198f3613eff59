"""What a checked list holds."""

from catanbot_compiler import checked
from catanbot_compiler.vocabulary import BOARD_LISTS, FIELD_LISTS, Items


def items_of(source: checked.Expression) -> Items:
    """The kind and greatest number of the items of an expression of kind `LIST`."""
    if isinstance(source, checked.Field):
        return FIELD_LISTS[source.subject.kind][source.name]
    assert isinstance(source, checked.BoardName), "nothing else can be a list"
    return BOARD_LISTS[source.name]
