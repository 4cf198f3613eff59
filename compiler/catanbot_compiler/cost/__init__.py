"""Static analysis of how many steps a bot can take."""
