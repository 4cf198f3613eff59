"""The public classes `Game`, `View` and `Record`. They import each other, and no other modules form a cycle."""
