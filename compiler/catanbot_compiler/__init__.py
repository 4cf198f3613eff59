"""Bot text to Python closures, one module a stage. Private: use `catanbot`."""
