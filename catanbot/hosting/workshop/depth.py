"""The editor keeps a bot's depth in its text alone, so that the two cannot disagree and an exported file is whole."""

from catanbot_compiler.diagnostics.errors import BotError
from catanbot_compiler.syntax.settings_note import read_depth, with_depth


def depth_in(text: str) -> int | None:
    """None if the settings note has a mistake."""
    try:
        return read_depth(text)
    except BotError:
        return None


def text_for_editor(text: str, depth: int | None) -> str:
    """Writes a depth that was given beside the text into its note. A note with a mistake is left for its author."""
    return text if depth is None or depth_in(text) in (depth, None) else with_depth(text, depth)
