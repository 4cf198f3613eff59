"""Name resolution, type checking and lints. The language calls a type a kind."""
