"""The kernel's rules. They change a state in place."""
