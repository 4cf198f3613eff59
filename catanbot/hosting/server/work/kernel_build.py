"""A program that builds the native kernel for the workers, or prints why it cannot. It ends when its input closes."""

import os
import signal
import sys
from threading import Thread

from catanbot.engines.choice import NativeUnavailable, load_kernel
from catanbot.hosting.server.work.engine_switch import is_kernel_built


def _end_with_the_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)  # the group holds the compiler's own process too
    os._exit(1)


if __name__ == "__main__":
    Thread(target=_end_with_the_server, daemon=True).start()
    try:
        load_kernel()
        if not is_kernel_built():
            print("the native engine cannot be cached; set CATANBOT_CACHE to a folder that the server may write to")
    except NativeUnavailable as error:
        print(error)
