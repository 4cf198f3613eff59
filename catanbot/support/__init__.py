"""Plumbing that knows nothing of players or tournaments: files, SQLite and worker processes."""
