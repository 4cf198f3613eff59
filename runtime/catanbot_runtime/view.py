"""A view: what one seat may know, with no reference to anything else."""

from msgspec import Struct

from catanbot_runtime.flow import Decision, Flow
from catanbot_runtime.position import Position


class View(Struct, frozen=True, gc=False):
    position: Position
    flow: Flow
    packed_new_dev: int
    ply: int
    decision: Decision | None

    @property
    def seat(self) -> int:
        return self.position.seat
