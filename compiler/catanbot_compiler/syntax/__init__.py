"""Reads a bot's text and parses it to an AST. The language calls a comment a note, and a loop a walk."""
