"""Streams a stored run to Parquet."""
