"""The passes that suit any back end. None changes a value or a step count."""
