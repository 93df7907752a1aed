"""Keep child processes running until told to stop."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, field

logger = logging.getLogger("workspace.supervisor")
SECONDS_TO_STOP = 5


@dataclass
class Child:
    name: str
    arguments: list[str]
    restart: bool = True
    niceness: int = 0
    process: subprocess.Popen[bytes] = field(init=False)

    def start(self) -> None:
        # -P keeps the current folder off the import path, where a user's own "corpus" might shadow ours.
        self.process = subprocess.Popen([sys.executable, "-P", "-m", *self.arguments], stdin=subprocess.DEVNULL)
        if self.niceness:
            os.setpriority(os.PRIO_PROCESS, self.process.pid, self.niceness)


def supervise(children: list[Child]) -> None:
    """Start the children, restart those that die, and stop them all on Ctrl-C, SIGTERM or a closed terminal."""
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    for child in children:
        child.start()
    while not stopping.wait(1):
        for child in children:
            if child.process.poll() is not None and child.restart:
                logger.warning("The %s ended with status %s; restarting it", child.name, child.process.returncode)
                child.start()
    for child in children:
        child.process.terminate()
    deadline = time.monotonic() + SECONDS_TO_STOP
    for child in children:
        try:
            child.process.wait(max(deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            child.process.kill()
            child.process.wait()
