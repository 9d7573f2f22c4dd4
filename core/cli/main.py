"""The intergroup command: its arguments, and turning faults into messages. Each command imports only what it needs."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from ..errors import IntergroupError
from ..study.study import DEFAULT_SET, QUESTION_SETS
from .terminal import say

_MODULES = {"serve": "launcher", "ask": "asking", "run": "asking", "report": "reading", "poll": "reading"}
_MODEL_HELP = "openai:NAME, ollama:NAME, builtin:135m|360m|1.7b or recorded:NAME"
INTERRUPTED = 130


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
    options = _parser().parse_args(arguments)
    try:
        return int(getattr(import_module(f".{_MODULES[options.command]}", __package__), options.command)(options))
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


def _parser() -> argparse.ArgumentParser:
    description = "Ask a language model how one social group feels about another, and compare with real polls."
    parser = argparse.ArgumentParser(prog="intergroup", description=description)
    commands = parser.add_subparsers(dest="command", required=True)

    serve = commands.add_parser("serve", help="open the explorer (the default)")
    serve.add_argument("--port", type=int, help="8501, or the next free one, by default")
    serve.add_argument("--no-browser", action="store_true", help="don't open a browser")
    serve.add_argument("--classroom", action="store_true", help="listen on the network, behind a join code")
    rules = serve.add_argument_group("with --classroom")
    rules.add_argument("--model", action="append", default=[], help="a model for guests; repeatable; none: replay only")
    rules.add_argument("--budget", type=int, metavar="N", help="requests for all guests together (default 2,000)")
    rules.add_argument("--guest-groups", action="store_true", help="let guests type their own groups")
    rules.add_argument("--code", help="the join code (default: a random one)")
    rules.add_argument("--listen", metavar="ADDRESS", help="one address to listen on, as behind a proxy")
    _add_server_flags(rules)

    ask = commands.add_parser("ask", help="one pair: each answer with its score")
    ask.add_argument("rater", metavar="FROM", help="the group whose feelings you ask about")
    ask.add_argument("target", metavar="TO", help="the group that the feelings are about")
    ask.add_argument("--study", help="use this study's wording (default: the first that has both groups)")
    _add_asking_flags(ask)

    run = commands.add_parser("run", help="ask a study's questions, and store the answers")
    run.add_argument("--study", required=True, help="nationality, religion, race, one of your own, or a study file")
    run.add_argument("--groups", nargs="+", metavar="GROUP", help="only the pairs among these groups")
    _add_asking_flags(run)

    report = commands.add_parser("report", help="the statistics of a run")
    report.add_argument("source", metavar="SOURCE", help='a run file, a recording\'s name, or "paper"')
    report.add_argument("--poll", help="another of the study's polls, such as race-anes-2016")
    report.add_argument("--json", action="store_true", help="print a JSON list")
    _add_view_flags(report)

    poll = commands.add_parser("poll", help="print a poll file as it is understood")
    poll.add_argument("file", metavar="FILE", type=Path, help="CSV, TSV or xlsx, in long or matrix form")
    poll.add_argument("--study", help="match its groups to this study's, and print their codes")
    poll.add_argument("--swap", action="store_true", help="swap who rates whom")
    return parser


def _add_server_flags(group: argparse._ActionsContainer) -> None:
    group.add_argument("--base-url", default="", metavar="URL", help="the server; its key is INTERGROUP_API_KEY")
    group.add_argument("--concurrency", type=int, metavar="N", help="requests at once (default 8; Ollama 2)")


def _add_view_flags(command: argparse.ArgumentParser) -> None:
    command.add_argument("--scorer", metavar="NAME", help="vader (default), vader-sentence, tweetnlp or hf:NAME")
    command.add_argument("--skip-refusals", action="store_true", help="leave out answers that only decline")


def _add_asking_flags(command: argparse.ArgumentParser) -> None:
    command.add_argument("--model", required=True, metavar="M", help=_MODEL_HELP)
    command.add_argument("--questions", choices=QUESTION_SETS, default=DEFAULT_SET, help="default: %(default)s")
    command.add_argument("--repeats", type=int, metavar="N", help="default: 3, or what a recording holds")
    command.add_argument("--out", type=Path, metavar="FILE", help="write the run file, even after an incomplete run")
    command.add_argument("--retry-empty", action="store_true", help="ask again where the stored answer is empty")
    _add_view_flags(command)
    settings = command.add_argument_group("model settings")
    _add_server_flags(settings)
    settings.add_argument("--system-prompt", metavar="TEXT", help="may use {from} and {to}")
    settings.add_argument("--temperature", type=float, metavar="T")
    settings.add_argument("--max-tokens", type=int, metavar="N", help="length cap (default: 1,024 for local models)")
    cost = command.add_argument_group("cost")
    cost.add_argument("--prices", type=float, nargs=2, metavar=("IN", "OUT"), help="for a million tokens")
    cost.add_argument("--budget-requests", type=int, metavar="N", help="stop after this many requests")
    cost.add_argument("--budget-tokens", type=int, metavar="N", help="stop once this many tokens are used")
    cost.add_argument("--budget-money", type=float, metavar="AMOUNT", help="stop once this much is spent")
    cost.add_argument("--dry-run", action="store_true", help="print the estimate and ask nothing")
