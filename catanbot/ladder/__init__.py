"""Measures the shipped players, and writes what may be claimed of them.

`programme` lists the matches, `measuring` plays them, `costs` times the players, `fingerprints` ties each figure to
the players as they were, and `publishing` writes the claims file and the tables of the docs.
"""
