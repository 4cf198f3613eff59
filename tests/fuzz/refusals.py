"""What every refusal's message must be, whatever it quotes."""

_LONGEST_MESSAGE = 600


def assert_fit_to_show(message, start=""):
    assert message.startswith(start), message
    assert 0 < len(message) <= _LONGEST_MESSAGE, message[:_LONGEST_MESSAGE]
    assert message.isprintable(), ascii(message)
