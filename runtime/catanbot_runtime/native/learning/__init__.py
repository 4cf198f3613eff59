"""The kernel's part in machine learning, and the classes that run it. The Python engine has no counterpart."""
