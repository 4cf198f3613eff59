"""Compiled bots: from text, from files, and from a store on disk."""
