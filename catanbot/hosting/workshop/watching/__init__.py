"""Builds what the pages show of a game at any ply, and hides what the viewer may not know."""
