"""The board, the rules, seat views and the judgement. Private: use `catanbot`."""
