"""Fuzz targets. Each module has `seeds()`, `mutate(data, random)`, and `check(data)`, which raises on a fault.

`check` returns whether the input was accepted.
"""

TARGETS = ("bot_text", "view_json", "record_json", "protocol")
