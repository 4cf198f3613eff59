"""A position that the owner sets up, and what a bot makes of it."""
