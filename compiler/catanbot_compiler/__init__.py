"""Compiles a bot's text to Python closures; `pipeline.py` runs the stages. It is private: use `catanbot`."""
