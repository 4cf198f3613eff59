"""Emits Python source from the IR. The source never holds any of the author's text."""
