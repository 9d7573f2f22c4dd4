"""The flags of `intergroup serve`."""

import argparse

from .asking import add_server_flags


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    serve = commands.add_parser("serve", help="open the explorer (the default)")
    serve.add_argument("--port", type=int, help="8501, or the next free one, by default")
    serve.add_argument("--no-browser", action="store_true", help="don't open a browser")
    serve.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="also answer to this host name, as behind a notebook's proxy; repeatable",
    )
    serve.add_argument("--classroom", action="store_true", help="listen on the network, behind a join code")
    rules = serve.add_argument_group("with --classroom")
    rules.add_argument("--model", action="append", default=[], help="a model for guests; repeatable; none: replay only")
    rules.add_argument("--budget", type=int, metavar="N", help="requests for all guests together (default 2,000)")
    rules.add_argument("--share", type=int, metavar="N", help="requests for each guest (a tenth; at least 100)")
    rules.add_argument("--guest-groups", action="store_true", help="let guests type their own groups")
    rules.add_argument("--code", help="the join code (default: a random one)")
    rules.add_argument("--listen", metavar="ADDRESS", help="one address to listen on, as behind a proxy")
    add_server_flags(rules)
