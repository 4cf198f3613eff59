"""Compiles the kernel to an object file. Only this package imports Numba, and only a process that builds imports it.

Numba types and lowers each function by its annotations. LLVM then optimises the whole kernel at once.
"""
