from collections.abc import Callable
from concurrent.futures import Executor

def cpu_count() -> int: ...

class ProcessPoolExecutor(Executor):
    def __init__(
        self, max_workers: int, *, initializer: Callable[..., object], initargs: tuple[object, ...]
    ) -> None: ...
    def shutdown(self, wait: bool = True, kill_workers: bool = False) -> None: ...  # type: ignore[override]
