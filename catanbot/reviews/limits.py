"""How much work a review does. The command line reads these without loading the kernel."""

DEFAULT_PLAYOUTS, LEAST_PLAYOUTS, MOST_PLAYOUTS = 1024, 128, 1_000_000
PLAYOUTS_PER_SAMPLE = 5  # a moment, and a roll's luck, get a fifth of the play-outs of a move in doubt
DEFAULT_GAMES = 40
