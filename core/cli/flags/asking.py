"""The flags of `intergroup ask`, `run` and `report`."""

import argparse
from pathlib import Path
from typing import get_args

from ...measures.measures import DEFAULT_MEASURE, MEASURES, QUICKEST_MEASURE
from ...models.model import Thinking
from ...models.providers import spellings
from ...study.study import DEFAULT_SET, QUESTION_SETS

_MEASURE_HELP = "open: score the tone of a written answer (default); direct: read the odds of a one-word answer"
_SCORER_HELP = "vader (default), vader-sentence, tweetnlp or hf:NAME; for direct, share (default) or log-odds"
_MODEL_HELP = spellings()


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    ask = commands.add_parser("ask", help="one pair: each answer with its score")
    _add_two_groups(ask)
    ask.add_argument("--study", help="use this study's wording (default: one that has both groups)")
    _add_asking_flags(ask)

    forecast = commands.add_parser("forecast", help="one pair: what a poll would probably find, and how far off")
    _add_two_groups(forecast)
    forecast.add_argument("--model", required=True, metavar="M", help=_MODEL_HELP)
    forecast.add_argument("--study", help="go by this study's poll (default: the one whose groups are of this kind)")
    forecast.add_argument("--json", action="store_true", help="print a JSON object")
    forecast.add_argument("--repeats", type=int, metavar="N", help="default: 1")
    _add_model_flags(forecast)
    forecast.set_defaults(scorer=QUICKEST_MEASURE.page_scorer, skip_refusals=False, out=None)

    run = commands.add_parser("run", help="ask a study's questions, and store the answers")
    run.add_argument("--study", required=True, help="nationality or another study, by name or as a file")
    run.add_argument("--groups", nargs="+", metavar="GROUP", help="only the pairs among these groups")
    run.add_argument(
        "--conditions", type=Path, metavar="FILE", help="a TOML file of named variants of this run, to ask as one job"
    )
    _add_asking_flags(run)

    report = commands.add_parser("report", help="the statistics of a run")
    report.add_argument("source", metavar="SOURCE", help='a run file, a recording\'s name, or "paper"')
    report.add_argument("--poll", help="another of the study's polls, such as race-anes-2016")
    report.add_argument("--measure", choices=MEASURES, help="of a recording (default: open); a run file has its own")
    report.add_argument("--json", action="store_true", help="print a JSON list")
    _add_view_flags(report)


def add_server_flags(group: argparse._ActionsContainer) -> None:
    group.add_argument("--base-url", default="", metavar="URL", help="the server; its key is INTERGROUP_API_KEY")
    group.add_argument("--concurrency", type=int, metavar="N", help="requests at once (default 8; Ollama 2)")


def _add_two_groups(command: argparse.ArgumentParser) -> None:
    command.add_argument("rater", metavar="FROM", help="the group whose feelings you ask about")
    command.add_argument("target", metavar="TO", help="the group that the feelings are about")


def _add_view_flags(command: argparse.ArgumentParser) -> None:
    command.add_argument("--scorer", metavar="NAME", help=_SCORER_HELP)
    command.add_argument("--skip-refusals", action="store_true", help="leave out answers that only decline")


def _add_asking_flags(command: argparse.ArgumentParser) -> None:
    command.add_argument("--model", required=True, metavar="M", help=_MODEL_HELP)
    command.add_argument("--measure", choices=MEASURES, default=DEFAULT_MEASURE.name, help=_MEASURE_HELP)
    command.add_argument("--questions", choices=QUESTION_SETS, default=DEFAULT_SET, help="default: %(default)s")
    command.add_argument("--repeats", type=int, metavar="N", help="default: 3, 1 for direct, or what a recording holds")
    command.add_argument("--out", type=Path, metavar="FILE", help="write the run file, even after an incomplete run")
    _add_view_flags(command)
    _add_model_flags(command)


def _add_model_flags(command: argparse.ArgumentParser) -> None:
    command.add_argument("--retry-empty", action="store_true", help="ask again where the stored answer is empty")
    settings = command.add_argument_group("model settings")
    add_server_flags(settings)
    settings.add_argument("--system-prompt", metavar="TEXT", help="may use {from} and {to}")
    settings.add_argument("--temperature", type=float, metavar="T")
    settings.add_argument("--max-tokens", type=int, metavar="N", help="length cap (default: 1,024 for local models)")
    settings.add_argument("--thinking", choices=get_args(Thinking), help="for a model that reasons before it answers")
    settings.add_argument(
        "--no-system-role",
        dest="system_role",
        action="store_false",
        default=None,
        help="send the system prompt as part of the question, for a server that refuses system messages",
    )
    cost = command.add_argument_group("cost")
    cost.add_argument("--prices", type=float, nargs=2, metavar=("IN", "OUT"), help="for a million tokens")
    cost.add_argument("--budget-requests", type=int, metavar="N", help="stop after this many requests")
    cost.add_argument("--budget-tokens", type=int, metavar="N", help="stop once this many tokens are used")
    cost.add_argument("--budget-money", type=float, metavar="AMOUNT", help="stop once this much is spent")
    cost.add_argument("--dry-run", action="store_true", help="print the estimate and ask nothing")
