"""The Python back end: it memoises the IR, emits Python source and links it into closures."""
