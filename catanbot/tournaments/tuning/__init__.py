"""Finding better numbers for a bot, and which of its terms matter."""
