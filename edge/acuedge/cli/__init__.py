"""The `acuedge` command. A command is a module with `add_arguments` and `run`; its docstring is its help."""

import argparse
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

from acuedge.cli.output import complain
from acuedge.errors import AcuedgeError

_BUILT_IN = {name: f"acuedge.cli.{name}" for name in ("ask", "note", "ear", "point", "demo", "bench")}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def main(argv: list[str] | None = None) -> int:
    if sys.stdout is None:
        return 141
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        args = _parsed(sys.argv[1:] if argv is None else argv)
        status: int = args.run(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        return 141
    except KeyboardInterrupt:
        return 130
    except (AcuedgeError, OSError, MemoryError) as error:
        complain(error)
        return 1
    finally:
        _flush_or_drop()


def _flush_or_drop() -> None:
    """Python would try a closed pipe or a full disk again as it exits, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _parsed(argv: list[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="acuedge", description="From a complaint to meridians and points, and from a photo to ear points."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, home in _commands(argv[0] if argv else "").items():
        module = import_module(home)
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser.parse_args(argv or ["--help"])


def _commands(wanted: str) -> dict[str, str]:
    """Other packages add commands as entry points, which are slow to list, so a built-in command skips them."""
    if wanted in _BUILT_IN:
        return {wanted: _BUILT_IN[wanted]}
    from importlib.metadata import entry_points

    return _BUILT_IN | {entry.name: entry.module for entry in entry_points(group="acuedge.commands")}
