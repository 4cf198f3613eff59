"""The native back end: turns the IR into machine code, which gives the closures' values and steps."""
