"""Compares moves by play-outs in the kernel.

Its arithmetic is exactly rounded, and so the same on every platform: `fsum` and `sqrt`, but never `sum`, `exp` or `**`.
"""
