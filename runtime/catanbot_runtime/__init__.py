"""The Catan engine: the board, the rules, each seat's view, and a bot's search. Private: use `catanbot`."""
