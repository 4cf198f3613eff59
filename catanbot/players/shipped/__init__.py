"""What catanbot ships: its players, their levels, and what has been measured of them."""
