"""Reads the command line, runs one command, and turns what users can fix into a message."""

import argparse
import os
import sys
from importlib import import_module

import fakeface
from fakeface.disk import describe_failure
from fakeface.errors import UserError

VERSION = "0.3.0"
COMMANDS = ("init", "add", "predict", "export")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="fakeface", description=fakeface.__doc__)
    parser.add_argument("--version", action="version", version=f"fakeface {VERSION}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f"fakeface.cli.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(arguments: list[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    try:
        if arguments is None and options.command != "init":
            from fakeface.project.own_copy import hand_over

            hand_over(getattr(options, "model", None))
        status = options.run(options)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (UserError, OSError) as error:
        reason = describe_failure(error) if isinstance(error, OSError) else error
        print(f"ERROR: {reason}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nInterrupted.", file=sys.stderr)
        return 130
