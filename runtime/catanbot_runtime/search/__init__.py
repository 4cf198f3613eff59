"""How a compiled bot chooses a move from its view. The docs and stored results call this the judgement."""

# Raised by any change to which move a bot picks or how many steps it reports.
JUDGEMENT_VERSION = 2
