"""Seats a player in Catanatron's own engine. Catanatron is optional, and is imported only when a game is set up."""
