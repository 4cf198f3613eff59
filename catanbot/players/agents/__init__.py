"""Programs in any language as players, over standard input and output.

`messages` is the protocol. `registration` names a command, `player` seats it, `program` talks to its process, and
`warden` sees that it ends. `serving` is the other side: one of our players as such a program.
"""
