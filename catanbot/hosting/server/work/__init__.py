"""Thinking and compiling: the order of the jobs, the processes that run them, and the jobs themselves."""
