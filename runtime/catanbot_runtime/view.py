"""A view: what one seat may know, with no reference to anything else."""

from __future__ import annotations

from msgspec.structs import astuple

from catanbot_runtime.sight import Sight
from catanbot_runtime.view_json import read_view, write_view


class View(Sight, frozen=True, gc=False):
    """What one seat may know. Views are immutable, and equal when they show the same."""

    @classmethod
    def from_json(cls, data: str | bytes) -> View:
        """Read a view or a bare position. Raises `FormatError`, naming the field, if it is malformed or cannot be."""
        return cls(*astuple(read_view(data)))

    def to_json(self) -> str:
        return write_view(self)

    @property
    def seat(self) -> int:
        return self.position.seat
