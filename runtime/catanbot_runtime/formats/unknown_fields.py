"""Drops the fields that a schema lacks. msgspec can forbid or ignore them by class, but not by call."""

from functools import cache

from msgspec import inspect

from catanbot_runtime.model.cards import Cards

_type_info = cache(inspect.type_info)


def without_unknown_fields(document: object, schema: type) -> object:
    """Whatever else does not fit the schema is left as it is, for the decoder to refuse."""
    return _pruned(document, _type_info(schema))


def _pruned(value: object, expected: inspect.Type) -> object:
    match value, expected:
        case _, inspect.UnionType(types=members):
            for member in members:  # at most one of them fits
                value = _pruned(value, member)
        case list(items), inspect.VarTupleType(item_type=item_type):
            return [_pruned(item, item_type) for item in items]
        case dict(given), inspect.StructType(tag_field=tag_field, tag=tag, fields=fields):
            if given.get(tag_field) == tag:
                known = {field.name: _pruned(given[field.name], field.type) for field in fields if field.name in given}
                return known if tag_field is None else {tag_field: tag, **known}
        case dict(given), inspect.CustomType(cls=cls) if cls is Cards:
            return {name: count for name, count in given.items() if name in Cards.names}
    return value
