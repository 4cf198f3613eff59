"""Measures the shipped players against each other, and writes the claims that the registry and the docs show."""
