"""A player's settings as they are written after its name: `depth=2,guard=true`."""

import re
from collections.abc import Mapping

Setting = bool | int | float | str

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_USUAL_VALUES = {"depth": "2", "think_longer": "true", "guard": "true", "shrewd": "true"}
_WHOLE = re.compile(r"-?[0-9]{1,18}")
_DECIMAL = re.compile(r"-?[0-9]{0,18}\.[0-9]{1,18}")


def parse_settings(written: str) -> dict[str, Setting]:
    """A value is a truth or a number if it reads as one, and else text."""
    settings: dict[str, Setting] = {}
    for setting in filter(str.strip, written.split(",")):
        name, _, value = (part.strip() for part in setting.partition("="))
        name = name.lower().replace("-", "_")
        if name in _USUAL_VALUES and not value:
            raise ValueError(f"the setting {name} needs a value: write {name}={_USUAL_VALUES[name]}")
        if not (name.isidentifier() and value):
            raise ValueError(f"{setting!r} is not a setting; they are written like mine.bot:depth=2,guard=true")
        if name in settings:
            raise ValueError(f"the setting {name} is given twice")
        settings[name] = _value_of(value)
    return settings


def write_settings(settings: Mapping[str, Setting]) -> str:
    return ",".join(f"{name}={_written(value)}" for name, value in settings.items())


def checked_switch(name: str, value: object) -> bool:
    if value not in (True, False):
        raise ValueError(f"{name}={value} is not a setting: {name} is true or false")
    return bool(value)


def _value_of(written: str) -> Setting:
    if _WHOLE.fullmatch(written):
        return int(written)
    if _DECIMAL.fullmatch(written):
        return float(written)
    return _TRUTHS.get(written.lower(), written)


def _written(value: Setting) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
