"""The SQLite file that holds a run: a tournament, a comparison or a tuning."""
