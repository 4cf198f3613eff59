"""Keeps the server's games in SQLite."""
