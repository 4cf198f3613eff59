"""Compiles the IR to machine code for the native engine, through LLVM. Only checked IR reaches it, never a bot's text."""
