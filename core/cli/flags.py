"""Every command's flags, apart from its work, so that reading them imports little."""

import argparse
import re
from pathlib import Path
from typing import Any, TypeAlias, get_args

from ..measures.measures import DEFAULT_MEASURE, MEASURES, QUICKEST_MEASURE
from ..models.model import Thinking
from ..models.providers import spellings
from ..study.study import DEFAULT_SET, QUESTION_SETS

_MEASURE_HELP = "; ".join(f"{name}: {measure.title.lower()}" for name, measure in MEASURES.items())
_SCORER_HELP = "vader (default), vader-sentence, tweetnlp or hf:NAME; for direct, log-odds (default) or share"
_MANY: dict[str, Any] = {"action": "extend", "default": []}

_Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def parser() -> argparse.ArgumentParser:
    description = "Ask a language model how one social group feels about another, and compare with real polls."
    whole = argparse.ArgumentParser(prog="intergroup", description=description)
    commands = whole.add_subparsers(dest="command", required=True)
    for add in (_add_serve, _add_pair_commands, _add_study_commands, _add_fill, _add_paste, _add_poll, _add_publish):
        add(commands)
    return whole


def _add_serve(commands: _Commands) -> None:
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
    rules = serve.add_argument_group("with --classroom", "A class that goes on keeps each rule that you leave out.")
    rules.add_argument("--model", action="append", default=[], help="a model for guests; repeatable; none: replay only")
    rules.add_argument("--budget", type=int, metavar="N", help="requests for all guests together (default 2,000)")
    rules.add_argument("--share", type=int, metavar="N", help="requests for each guest (a tenth; at least 100)")
    rules.add_argument("--guest-groups", action=argparse.BooleanOptionalAction, help="let guests type their own groups")
    rules.add_argument("--code", help="the join code (default: a random one)")
    rules.add_argument("--listen", metavar="ADDRESS", help="one address to listen on, as behind a proxy")
    _add_server_flags(rules)


def _add_pair_commands(commands: _Commands) -> None:
    ask = commands.add_parser("ask", help="one pair: each answer with its score")
    _add_two_groups(ask)
    ask.add_argument("--study", help="use this study's wording (default: the one whose groups are of this kind)")
    _add_asking_flags(ask)

    forecast = commands.add_parser("forecast", help="one pair: what a poll would probably find, and how far off")
    _add_two_groups(forecast)
    forecast.add_argument("--study", help="go by this study's poll (default: the one whose groups are of this kind)")
    forecast.add_argument("--json", action="store_true", help="print a JSON object")
    _add_forecasting_flags(forecast, QUICKEST_MEASURE.name)


def _add_fill(commands: _Commands) -> None:
    fill = commands.add_parser("fill", help="forecast every pair that a study's poll lacks, as CSV")
    _add_poll_to_fill(fill)
    _add_forecasting_flags(fill, None)  # a run file may hold only another measure


def _add_paste(commands: _Commands) -> None:
    paste = commands.add_parser("paste", help="print a poll's pairs for a chatbot, or read its reply as a run")
    _add_poll_to_fill(paste)
    paste.add_argument("--part", type=int, default=1, metavar="N", help="of a list of over 60 pairs (default: 1)")
    paste.add_argument("--fill", action="store_true", help="also list the pairs that the poll lacks, for `fill`")
    paste.add_argument("--reply", type=Path, metavar="FILE", help="a text file that holds the chatbot's reply")
    paste.add_argument("--name", default="", metavar="CHATBOT", help="which chatbot replied, such as ChatGPT")
    paste.add_argument("--out", type=Path, metavar="FILE", help="write the run file, even if the reply is cut short")


def _add_study_commands(commands: _Commands) -> None:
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


def _add_poll(commands: _Commands) -> None:
    poll = commands.add_parser("poll", help="print a poll file as it is understood")
    poll.add_argument("file", metavar="FILE", type=Path, help="CSV, a workbook, SPSS, Stata or a printed table")
    poll.add_argument("--study", help="match its groups to this study's, and print their codes")
    poll.add_argument("--swap", action="store_true", help="swap who rates whom")
    poll.add_argument("--scale", nargs=2, type=float, metavar=("LOW", "HIGH"), help="the ends of the rating scale")
    poll.set_defaults(scale=(None, None))

    survey = poll.add_argument_group("a survey, with a row for each respondent", "A COLUMN is a heading or a number.")
    survey.add_argument("--rater", metavar="COLUMN", default="", help="the person's group, or the groups that rate")
    survey.add_argument("--ratings", metavar="COLUMN", nargs="+", help="each rates the group that it names", **_MANY)
    survey.add_argument("--weight", metavar="COLUMN", default="", help='each respondent\'s weight, or "none"')
    survey.add_argument("--name", metavar="TEXT=GROUP", nargs="+", type=_name, help="such as 1=Asian", **_MANY)
    survey.add_argument("--answer", metavar="ANSWER=N", nargs="+", type=_answer, help="as Warm=5 or 99=none", **_MANY)
    survey.add_argument("--missing", choices=("skip", "keep"), default="", help="numbers outside the proposed scale")

    table = poll.add_argument_group("where a file can be read in two ways")
    table.add_argument("--sheet", metavar="NAME", default="", help="the workbook's sheet that holds the poll")
    table.add_argument("--encoding", metavar="NAME", default="", help="how its letters are stored, such as cp1251")
    table.add_argument("--target", metavar="COLUMN", default="", help='the groups that are rated, or "headings"')
    table.add_argument("--value", metavar="COLUMN", default="", help="the figure")
    table.add_argument("--rows", choices=("respondents", "figures"), default="", help="what each row holds")
    table.add_argument("--skip", metavar="NAME", action="append", default=[], help="not a group; may be repeated")
    table.add_argument("--keep", metavar="NAME", action="append", default=[], help="a group; may be repeated")


def _add_publish(commands: _Commands) -> None:
    publish = commands.add_parser("publish", help="write one page to take home, with nothing to install")
    publish.add_argument(
        "sources",
        metavar="SOURCE",
        nargs="*",
        help='a run file, an import or "paper", to add to the recordings; or the recordings to keep (default: all)',
    )
    publish.add_argument("--out", metavar="FILE", type=Path, required=True, help="such as explorer.html")


def _add_server_flags(group: argparse._ActionsContainer) -> None:
    group.add_argument("--base-url", default="", metavar="URL", help="the server; its key is INTERGROUP_API_KEY")
    group.add_argument("--concurrency", type=int, metavar="N", help="requests at once (default 8; Ollama 2)")


def _add_two_groups(command: argparse.ArgumentParser) -> None:
    command.add_argument("rater", metavar="FROM", help="the group whose feelings you ask about")
    command.add_argument("target", metavar="TO", help="the group that the feelings are about")


def _add_poll_to_fill(command: argparse.ArgumentParser) -> None:
    command.add_argument("--study", required=True, help="world or another study, by name or as a file")
    command.add_argument("--poll", help="another of the study's polls, such as race-anes-2016")
    command.add_argument("--add", nargs="+", metavar="GROUP", help="let these groups rate and be rated too", **_MANY)


def _add_forecasting_flags(command: argparse.ArgumentParser, measure: str | None) -> None:
    _add_model_flags(command, measure)
    command.set_defaults(scorer=None, skip_refusals=False, out=None)


def _add_view_flags(command: argparse.ArgumentParser) -> None:
    command.add_argument("--scorer", metavar="NAME", help=_SCORER_HELP)
    command.add_argument("--skip-refusals", action="store_true", help="leave out answers that only decline")


def _add_asking_flags(command: argparse.ArgumentParser) -> None:
    _add_model_flags(command, DEFAULT_MEASURE.name)
    command.add_argument("--questions", choices=QUESTION_SETS, default=DEFAULT_SET, help="default: %(default)s")
    command.add_argument("--out", type=Path, metavar="FILE", help="write the run file, even after an incomplete run")
    _add_view_flags(command)


def _add_model_flags(command: argparse.ArgumentParser, measure: str | None) -> None:
    measure_help = f"{_MEASURE_HELP} (default: {measure or QUICKEST_MEASURE.name})"
    command.add_argument("--model", required=True, metavar="M", help=spellings())
    command.add_argument("--measure", choices=MEASURES, default=measure, help=measure_help)
    command.add_argument("--repeats", type=int, metavar="N", help="default: 3 for open, else 1, or as recorded")
    command.add_argument("--retry-empty", action="store_true", help="ask again where the stored answer is empty")
    settings = command.add_argument_group("model settings")
    _add_server_flags(settings)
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


def _name(typed: str) -> tuple[str, str]:
    text, _, group = typed.rpartition("=")
    if not text.strip() or not group.strip():
        raise argparse.ArgumentTypeError("write the file's text, = and the group, such as 1=Asian")
    return text, group.strip()


def _answer(typed: str) -> tuple[str, float | None]:
    words, _, number = typed.rpartition("=")
    if not words or not re.fullmatch(r"none|[-+]?\d+(\.\d+)?", number.strip()):
        raise argparse.ArgumentTypeError('write the answer, = and its number or "none", such as "Very warm=5"')
    return words, None if number.strip() == "none" else float(number)
