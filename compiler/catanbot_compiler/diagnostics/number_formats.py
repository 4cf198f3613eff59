"""Reads numbers as people write them, such as `1,000` and `0,5`, so that a message can offer the plain form."""

import re

_GROUPED = re.compile(
    r"[1-9]\d{0,2}(?P<mark>[,.' \u2019])\d{3}(?:(?P=mark)\d{3})*+(?:(?!(?P=mark))[.,](?P<decimals>\d+))?", re.ASCII
)
_DECIMAL = re.compile(r"(\d+)(?:,| \.|\. )(\d+)", re.ASCII)
_UNDERSCORED = re.compile(r"\d+(?:_\d+)+(?:\.\d+)?", re.ASCII)


def readings(written: str) -> list[str]:
    """Each number that a person could mean, in the language's form. `1,500` has two, and `1,2,3` has none."""
    found = []
    if grouped := _GROUPED.fullmatch(written):
        whole = written[: grouped.start("decimals") - 1] if grouped["decimals"] else written
        found.append(whole.replace(grouped["mark"], "") + (f".{grouped['decimals']}" if grouped["decimals"] else ""))
    if (decimal := _DECIMAL.fullmatch(written)) and not (grouped and decimal[2] == "000"):
        found.append(f"{decimal[1]}.{decimal[2]}")
    if _UNDERSCORED.fullmatch(written):
        found.append(written.replace("_", ""))
    return found
