from collections.abc import Callable
from typing import Any, TypeVar

_F = TypeVar("_F")

def lower_builtin(function: Any, *operands: Any) -> Callable[[_F], _F]: ...
def __getattr__(name: str) -> Any: ...
