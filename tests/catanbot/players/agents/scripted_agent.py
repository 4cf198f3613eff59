"""An agent that answers 0 twice, and then runs the Python it is given in place of its third answer."""

import json
import os
import subprocess
import sys
import time

NORMAL_ANSWERS = 2


def send(**reply):
    print(json.dumps(reply), flush=True)


def hang():
    time.sleep(120)


def spawn_children(pids):
    """Start a child, and a grandchild in a session of its own whose parent has gone. List them and ourselves."""
    child = subprocess.Popen(["sleep", "120"])
    daemon = subprocess.check_output(["sh", "-c", "sleep 120 >&- & echo $!"], start_new_session=True)
    with open(f"{pids}.part", "w") as file:  # noqa: PTH123
        print(os.getppid(), os.getpid(), child.pid, int(daemon), file=file)
    os.rename(f"{pids}.part", pids)  # noqa: PTH104


if __name__ == "__main__":
    answers = 0
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            send(type="hello", protocol=1)
        elif message["type"] == "choose":
            ply = message["ply"]
            if answers == NORMAL_ANSWERS:
                exec(sys.argv[1])
            else:
                send(ply=ply, index=0)
            answers += 1
