"""The JSON formats of views and records. These modules convert plain data, and play no moves."""
