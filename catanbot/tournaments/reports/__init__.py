"""A `Summary` as a terminal table, JSON, CSV or one HTML file. In each, a player's label stays text."""
