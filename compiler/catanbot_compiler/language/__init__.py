"""The language's definition: its names, kinds, limits, step prices and standard library."""
