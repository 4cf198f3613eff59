"""Code generators, each of which takes the IR."""
