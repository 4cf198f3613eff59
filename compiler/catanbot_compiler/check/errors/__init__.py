"""The checker's error messages. Each says what is wrong and, where it can, builds a fix from the author's text."""
