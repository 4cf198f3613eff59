"""The workshop: the game server, plus a web app in which its owner writes, watches, plays and measures bots."""
