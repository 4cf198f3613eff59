import pytest

from catanbot_compiler.diagnostics.errors import BotError
from catanbot_compiler.pipeline import analyse


def refusal(text, short_names=None):
    """The error that a bot must be refused with."""
    with pytest.raises(BotError) as caught:
        analyse(text, short_names)
    return caught.value


def assert_fix_works(error):
    """After the first refusal's edit, the text has no such refusal in what the edit wrote."""
    edit = error.edit
    assert error.fix
    assert 0 <= edit.start <= edit.end <= len(error.text)
    fixed = edit.apply(error.text)
    assert fixed != error.text
    try:
        analyse(fixed)
    except BotError as later:
        same = [each for each in later.errors if (each.code, each.cause) == (error.code, error.errors[0].cause)]
        assert not [each for each in same if edit.start <= each.offset < edit.start + len(edit.text)], fixed
