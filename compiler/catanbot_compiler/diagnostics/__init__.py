"""Compile errors (called refusals in the public API), and helpers for wording and showing them."""
