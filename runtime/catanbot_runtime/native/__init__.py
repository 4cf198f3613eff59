"""The native engine: the rules and the judgement once more, in the subset of typed Python that `build` compiles.

`rules/`, `search/` and `game_loop` are the kernel. CPython never runs them. Each mirrors the module of the same name in
the Python engine, which is the definition. The kernel allocates nothing: `kernel` gives it all its memory.
"""
