"""How a compiled bot chooses, from a view alone."""

# Raised by any change to which move a bot picks or how many steps it reports.
JUDGEMENT_VERSION = 1
