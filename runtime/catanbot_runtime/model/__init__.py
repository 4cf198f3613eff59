"""The game's immutable values: the board, cards, moves, positions and views."""
