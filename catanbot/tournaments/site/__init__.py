"""Static pages to publish: a table, a page for each entrant, and games to step through."""
