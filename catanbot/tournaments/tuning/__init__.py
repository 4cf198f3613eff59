"""Finding better numbers for a bot."""
