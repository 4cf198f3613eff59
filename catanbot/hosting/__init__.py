"""What a game service needs: stored bots, outside programs as players, and a server."""
