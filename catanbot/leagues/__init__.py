"""A standing league: bots come and go, and their ratings are measured from `house`."""
