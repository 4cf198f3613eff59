"""Explains why a bot chose its move."""
