"""What the runtime refuses."""


class IllegalMove(ValueError):
    """An answer that is out of range, out of turn, stale or against the rules. The game is unchanged."""


class FormatError(ValueError):
    """A view or record that is malformed or could not be. The message names the field."""
