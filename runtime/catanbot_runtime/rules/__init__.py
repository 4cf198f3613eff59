"""The rules of the game: legal moves, their effects, chance, and what hidden cards can be."""
