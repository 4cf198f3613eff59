"""Tournaments, comparisons and tunings: playing many games, storing them and reporting them."""
