"""The intergroup command: finding the one that is named, printing, and turning faults into messages."""

import argparse
import gc
import io
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from ..errors import IntergroupError
from .flags import parser

# Each command imports only what it needs.
_MODULES = {
    "serve": "launcher",
    "ask": "asking",
    "forecast": "asking",
    "run": "asking",
    "fill": "asking",
    "paste": "reading",
    "report": "reading",
    "poll": "polls",
    "publish": "reading",
}
INTERRUPTED = 130
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    gc.set_threshold(50_000)  # importing a model client makes many objects and no garbage
    sys.setswitchinterval(0.001)  # so that background scoring doesn't hold up a reply that has arrived
    status = execute(sys.argv[1:])
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        # Every answer is stored by now. An ordinary exit would wait for a built-in model and tear down big imports.
        os._exit(status)


def execute(arguments: Sequence[str]) -> int:
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["serve", *arguments]
    options = parser().parse_args(arguments)
    try:
        _check_encoding(options)
        module = import_module(f".{_MODULES[options.command]}", __package__)
        return int(getattr(module, options.command)(options))
    except IntergroupError as error:
        say(str(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # as after `| head`
        return 0
    except Exception as error:  # a traceback could hold a key
        if os.environ.get("INTERGROUP_DEBUG"):
            raise
        say(f"Something unexpected went wrong ({type(error).__name__}). Set INTERGROUP_DEBUG=1 to see where.")
    return 1


def show(text: str = "") -> None:
    """Results go to stdout."""
    print(_harmless(text), flush=True)


def show_all(lines: Sequence[str], indent: str = "") -> None:
    for line in filter(None, lines):
        show(indent + line)


def say(text: str) -> None:
    """Everything else goes to stderr."""
    print(_harmless(text), file=sys.stderr, flush=True)


def _harmless(text: str) -> str:
    """Text from users and models must not drive the terminal."""
    return _CONTROL_CHARACTERS.sub("\ufffd", text.replace("\r\n", "\n"))


def _check_encoding(options: argparse.Namespace) -> None:
    """Python keeps bytes that it can't read as surrogates, which only a file's name may hold."""
    for value in vars(options).values():
        for argument in value if isinstance(value, list) else [value]:
            is_garbled = isinstance(argument, str) and re.search("[\ud800-\udfff]", argument)
            if is_garbled and not os.access(argument, os.F_OK):
                raise IntergroupError("An argument is not UTF-8 text. Set the terminal to UTF-8, and type it again.")
