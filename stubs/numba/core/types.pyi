from typing import Any as _Any

class Type:
    def __init__(self, name: str) -> None: ...
    def __call__(self, *parameters: Type) -> _Any: ...

class Dummy(Type): ...

class Tuple(Type):
    def __init__(self, types: list[Type]) -> None: ...

class SimpleIteratorType(Type):
    def __init__(self, name: str, yield_type: Type) -> None: ...

none: Type
boolean: Type
int64: Type
float64: Type

def __getattr__(name: str) -> _Any: ...
