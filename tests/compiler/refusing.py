import pytest

from catanbot_compiler.analysis import analyse
from catanbot_compiler.errors import BotError


def refusal(text, short_names=None):
    """The error that a bot must be refused with."""
    with pytest.raises(BotError) as caught:
        analyse(text, short_names)
    return caught.value
