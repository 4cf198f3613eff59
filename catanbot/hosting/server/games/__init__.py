"""Games in play, with no HTTP: the lobby holds the tables, and a game loop asks each seat for its moves."""
