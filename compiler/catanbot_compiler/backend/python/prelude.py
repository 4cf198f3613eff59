"""The globals of generated code, which can see no other names, not even Python's builtins."""

import math
from collections.abc import Mapping

from catanbot_compiler.ir.evaluate import floor
from catanbot_runtime.abi import (
    DICE_TOTALS,
    LARGEST_VALUE,
    MAX_SEATS,
    NOBODY,
    PIPS,
    SHIFTS,
    incomes,
    indices,
    road_distances,
)

_SEATS = tuple(tuple(range(count)) for count in range(MAX_SEATS + 1))


def _leads(points: tuple[int, ...], seat: int) -> bool:
    return seat != NOBODY and points[seat] == max(points) > min(points)


def _divide(dividend: float, divisor: float) -> float:
    return float(dividend) / divisor if divisor else 0.0


def _clamp_result(value: float) -> float:
    """Brings a result that is NaN or too large into the allowed range."""
    return 0.0 if math.isnan(value) else math.copysign(LARGEST_VALUE, value)


NAMES: Mapping[str, object] = {
    "__builtins__": {},
    "abs": abs,
    "float": float,
    "len": len,
    "min": min,
    "max": max,
    "div": _divide,
    "inf": math.inf,
    "nan": math.nan,
    "sqrt": math.sqrt,
    "floor": floor,
    "indices": indices,
    "incomes_of": incomes,
    "road_distances_of": road_distances,
    "leads": _leads,
    "clamp_result": _clamp_result,
    "DICE_TOTALS": tuple(DICE_TOTALS),
    "PIPS": PIPS,
    "SHIFTS": SHIFTS,
    "SEATS": _SEATS,
    "RIVALS": tuple(tuple(seats[:me] + seats[me + 1 :] for me in seats) for seats in _SEATS),
}
