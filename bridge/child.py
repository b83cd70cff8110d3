"""The bridge child: carries JSON lines between Crofter and Mineflayer through JSPyBridge.

It makes one kind of call, `exchange(json)`, which never blocks. JSPyBridge's callbacks and proxies are avoided: their
ids collide after 10,000 calls, and one call past its time-out breaks every later one. Node rings a bell on its
standard output when it has something to say, so nothing polls, and the end of that stream tells us that Node died.
"""

import json
import os
import queue
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, NoReturn

BELL = b"\a\n"
CANNOT_LOAD = 2
# Crofter's own deadlines come first.
CALL_TIMEOUT_SECONDS = 30
LOAD_TIMEOUT_SECONDS = 300

# Killing Node wakes the thread that reads from it, and the first status must stand.
leaving = threading.Lock()


def leave(status: int) -> NoReturn:
    leaving.acquire()
    # Node exits at the end of its standard input, but not when it is frozen. JSPyBridge's own exit handlers can hang.
    if node := getattr(sys.modules.get("javascript.connection"), "proc", None):
        node.kill()
        node.wait()
    sys.stderr.flush()
    os._exit(status)


def start_node(inbox: "queue.SimpleQueue[bytes]") -> Callable[..., str]:
    """Returns `exchange`."""
    node_output, for_node = os.pipe()
    os.dup2(for_node, 1)
    os.close(for_node)
    from javascript import config  # The import starts Node, which inherits our standard output.
    from javascript.errors import JavaScriptError

    os.dup2(2, 1)
    threading.Thread(target=read_node, args=(os.fdopen(node_output, "rb"), inbox), daemon=True).start()
    try:
        # The public `require` hides a module's error and tries to install it from npm. Use it once it does neither.
        main = config.global_jsi._require(str(Path(__file__).with_name("main.js")), timeout=LOAD_TIMEOUT_SECONDS)
    except JavaScriptError as error:
        print(next((line for line in error.js.splitlines() if "Error" in line), error.js), file=sys.stderr)
        leave(CANNOT_LOAD)
    exchange: Callable[..., str] = main.exchange
    return exchange


def read_parent(inbox: "queue.SimpleQueue[bytes]") -> None:
    for line in sys.stdin.buffer:
        inbox.put(line)
    leave(0)


def read_node(node_output: BinaryIO, inbox: "queue.SimpleQueue[bytes]") -> None:
    for line in node_output:
        if line == BELL:
            inbox.put(BELL)
        else:
            sys.stderr.buffer.write(line)
    if not leaving.locked():
        print("Node stopped", file=sys.stderr)
    leave(1)


def main() -> None:
    # Node writes Microsoft's tokens with whatever permissions it inherits.
    os.umask(0o077)
    to_parent = os.fdopen(os.dup(1), "w", encoding="utf-8")
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=read_parent, args=(inbox,), daemon=True).start()
    exchange = start_node(inbox)
    while True:
        lines = [inbox.get()]
        while not inbox.empty():
            lines.append(inbox.get())
        requests = [json.loads(line) for line in lines if line != BELL]
        for message in json.loads(exchange(json.dumps(requests), timeout=CALL_TIMEOUT_SECONDS)):
            to_parent.write(json.dumps(message) + "\n")
        to_parent.flush()


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        print(error, file=sys.stderr)
        leave(1)
