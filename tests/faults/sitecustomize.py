"""With this folder on PYTHONPATH, a stage meets FAULT when a file reaches its size in LIMITS."""

import json
import os
import resource
import signal
import sys
import time


def kill_dvc(*_):
    os.kill(os.getppid(), signal.SIGKILL)
    time.sleep(30)


FAULTS = {
    "no room": signal.SIG_IGN,  # the write fails
    "kill stage": lambda *_: os.kill(os.getpid(), signal.SIGKILL),
    "kill group": lambda *_: os.killpg(0, signal.SIGKILL),
    "kill dvc": kill_dvc,
}

if "DVC_STAGE" in os.environ:
    sys.dont_write_bytecode = True
    limit = json.loads(os.environ["LIMITS"])[os.environ["DVC_STAGE"]]
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    signal.signal(signal.SIGXFSZ, FAULTS[os.environ["FAULT"]])
