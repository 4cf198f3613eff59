"""The HTTP game server, and the workshop, a web app that is built on it."""
