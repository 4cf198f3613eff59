"""Everything that can take a seat. A player sees only its view, and answers with an option's index."""
