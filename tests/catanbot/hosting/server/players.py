"""Players for the server's workers to import. `Busy` signals through files, since it runs in another process."""

import os
import time
from pathlib import Path


class Busy:
    """Keeps its process busy, as a thinking bot does, until the file `go` appears."""

    def __init__(self, folder):
        self.folder = Path(folder)

    def choose(self, view):
        (self.folder / f"thinking-{os.getpid()}").touch()
        deadline = time.monotonic() + 120
        while not (self.folder / "go").exists() and time.monotonic() < deadline:
            sum(range(100_000))
        return 0


class Raising:
    def choose(self, view):
        raise RuntimeError(f"my secret hand is {view.hand}")


class Cheating:
    def choose(self, view):
        return 999
