"""One script per DVC stage: read params, call the library, write outs."""

import gc
import inspect
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

if not all(map(find_spec, ("dvc", "pydantic", "tensorflow"))):
    sys.exit(
        f"\nERROR: The stages call `python`, and here that is {sys.executable}, which lacks their "
        "packages. Activate fakeface's environment, or put its bin folder first on the PATH."
    )

from fakeface.disk import describe_failure, require_space
from fakeface.errors import UserError

ROOM_FOR_DVC = 1_000_000  # bytes: it rewrites dvc.lock in place, and a full disk would cut it short
PARENT = os.getppid()
USUAL_THRESHOLDS = gc.get_threshold()
if sys.argv[0] == "-m":  # a script is starting, and its own imports come next
    gc.set_threshold(1_000_000)  # they make no garbage, so looking for it is wasted time
    # Idle OpenBLAS threads then spin for 2**20 cycles, not 2**28, and leave the cores to others.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")


def run(main: Callable[..., None]) -> None:
    """Calls `main` with the command's arguments, and turns what users can fix into a message."""
    names = [name.upper() for name in inspect.signature(main).parameters]
    if len(sys.argv[1:]) != len(names):
        sys.exit(f"This command takes: {' '.join(names) or 'no arguments'}")
    gc.freeze()
    gc.set_threshold(*USUAL_THRESHOLDS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that unfinished files go too
    if "DVC_STAGE" in os.environ:
        threading.Thread(target=_stop_with_dvc, daemon=True).start()
    try:
        main(*sys.argv[1:])
        require_space(Path(), ROOM_FOR_DVC)
    except UserError as error:
        sys.exit(f"\nERROR: {error}")
    except OSError as error:
        sys.exit(f"\nERROR: {describe_failure(error)}")
    except KeyboardInterrupt:
        print("\nInterrupted. Run the same command to go on.", file=sys.stderr)
        sys.exit(130)
    gc.freeze()  # spares the collection at exit


def _stop_with_dvc() -> None:
    """A stage that outlived a killed DVC would write into the outputs of the next run."""
    while os.getppid() == PARENT:
        time.sleep(0.2)
    os.kill(os.getpid(), signal.SIGTERM)
