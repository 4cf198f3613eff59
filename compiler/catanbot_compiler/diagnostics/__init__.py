"""Everything the compiler says to an author. Each complaint is a function that gives a `Diagnostic`.

A cause states what is wrong in the author's terms. A fix is built from the author's own text where it can be.
"""
