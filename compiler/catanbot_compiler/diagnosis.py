"""Why the parser stopped."""

from catanbot_compiler.errors import Fault


def diagnose(code: str, offset: int) -> Fault:
    return Fault("syntax", offset, f"The bot cannot continue with {code[offset : offset + 1] or 'nothing'}.")
