"""Agents: programs in any language that play over their standard input and output."""
