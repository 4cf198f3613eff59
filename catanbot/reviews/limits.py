"""How much work a review does. The command line reads these without loading the kernel."""

DEFAULT_PLAYOUTS, LEAST_PLAYOUTS, MOST_PLAYOUTS = 2048, 128, 1_000_000
DEFAULT_GAMES = 40
