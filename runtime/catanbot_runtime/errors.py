"""The exceptions that the runtime raises for bad input."""

_LONGEST_MESSAGE = 500


class IllegalMove(ValueError):
    """An answer that is out of range, out of turn, stale or against the rules. The game is unchanged."""


class FormatError(ValueError):
    """A view or record that is malformed or impossible. The message names the field."""

    def __init__(self, message: str) -> None:
        """The message may quote a stranger's input, so it is cut to one printable line that is safe to log."""
        shown = "".join(each if each.isprintable() else f"<U+{ord(each):04X}>" for each in _shortened(message))
        super().__init__(_shortened(shown))


def _shortened(message: str) -> str:
    kept = _LONGEST_MESSAGE // 2 - len("...")
    return message if len(message) <= _LONGEST_MESSAGE else f"{message[:kept]}...{message[-kept:]}"


def require(holds: object, field: str, message: str) -> None:
    if not holds:
        raise FormatError(f"{field}: {message}")
