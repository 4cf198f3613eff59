"""Translates the typed AST to the IR, leaving loops as the author wrote them."""
