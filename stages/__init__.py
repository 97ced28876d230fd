"""One script per DVC stage: read params, call the library, write outs."""

import inspect
import sys
from collections.abc import Callable

from fakeface.errors import UserError


def run(main: Callable[..., None]) -> None:
    """Calls `main` with the command's arguments, and turns what users can fix into a message."""
    names = [name.upper() for name in inspect.signature(main).parameters]
    if len(sys.argv[1:]) != len(names):
        sys.exit(f"This command takes: {' '.join(names) or 'no arguments'}")
    try:
        main(*sys.argv[1:])
    except (UserError, OSError) as error:
        sys.exit(f"\nERROR: {error}")
    except KeyboardInterrupt:
        print("\nInterrupted. Run the same command to go on.", file=sys.stderr)
        sys.exit(130)
