from collections.abc import Iterator

class Node:
    full_text: str
    start: int
    end: int
    children: list[Node]
    @property
    def expr_name(self) -> str: ...
    @property
    def text(self) -> str: ...
    def __iter__(self) -> Iterator[Node]: ...
