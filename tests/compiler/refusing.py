import pytest

from catanbot_compiler.diagnostics.errors import BotError
from catanbot_compiler.pipeline import analyse


def refusal(text, short_names=None):
    """The error that a bot must be refused with."""
    with pytest.raises(BotError) as caught:
        analyse(text, short_names)
    return caught.value
