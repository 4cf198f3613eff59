"""The parser's error messages. Each function recognises one common mistake, or returns None."""
