"""The program that builds the kernel. It prints the machine code, or else why it failed."""

import signal
import sys

from rich.console import Console
from rich.progress import Progress

_ACTIVITY = "building the native engine, once for this machine"


def _build(checked: bool) -> bytes:
    from catanbot_runtime.native.build.driver import compile_kernel

    console = Console(stderr=True)
    if not console.is_terminal:
        console.print(_ACTIVITY)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task(_ACTIVITY)
        return compile_kernel(
            checked=checked, progress=lambda done, total: progress.update(bar, completed=done, total=total)
        )


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a worker passes on that it ignores Ctrl-C
    try:
        print(f"<kernel>{_build(checked='checked' in sys.argv).hex()}</kernel>")
    except (Exception, KeyboardInterrupt) as error:
        print(str(error) or type(error).__name__, end="")
        sys.exit(1)
