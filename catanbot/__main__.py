"""`python -m catanbot`."""

from catanbot.cli import main

if __name__ == "__main__":
    main()
