"""What the editor is told of a text. Offsets count characters of the normalised text, as the compiler's do."""
