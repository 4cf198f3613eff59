"""A game as a person sees it: at any move, in plain words, and with no more than that person may know."""
