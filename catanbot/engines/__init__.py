"""Chooses an engine, and builds and caches the native one. Importing this package loads no JIT library."""
