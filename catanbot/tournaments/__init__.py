"""Many games between many players, and what may honestly be concluded from them."""
