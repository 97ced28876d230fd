"""Fails when the committed metrics are older than the code or params. Needs no data."""

import re
import subprocess
import sys

from fakeface.errors import UserError
from stages import run


def main() -> None:
    # DVC lists what it would run, but exits 0 either way.
    command = ["dvc", "repro", "--dry", "--allow-missing", "--no-run-cache"]
    plan = subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True)
    if plan.returncode:
        raise UserError(plan.stderr.strip().removeprefix("ERROR: "))
    # list_folder runs every time, and says nothing about the code or the params.
    if stale := re.findall(r"Running stage '(?!data/dvc.yaml:list_folder@)(.+)'", plan.stdout):
        raise UserError(
            f"These stages are stale: {', '.join(stale)}.\n"
            "Run `make repro`, and commit metrics/, plots/ and both dvc.lock files."
        )
    print("The committed metrics are up to date.")


if __name__ == "__main__":
    run(main)
