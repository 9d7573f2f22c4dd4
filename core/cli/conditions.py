"""`intergroup run --conditions FILE`."""

import tomllib
from argparse import Namespace
from pathlib import Path

from pydantic import ValidationError

from .. import limits
from ..disk.files import check_writable, read_file
from ..engine.conditions import Condition, list_on_compare, open_runners, run_files
from ..errors import IntergroupError
from ..measures.measures import prepare_scorer
from ..results.comparing.comparison import Comparison
from ..results.result import Result, View
from ..results.scored import result_of
from ..scoring.scorers import DEFAULT_SCORER
from ..study.shipped import TomlFile
from .main import INTERRUPTED
from .running import carry_out, explain_ending, save, show_headline
from .terminal import show


class _ConditionsFile(TomlFile):
    conditions: tuple[Condition, ...]


def run_conditions(options: Namespace) -> int:
    runners = open_runners(
        options.study,
        read_conditions(options.conditions),
        _usual(options),
        max_tokens=options.max_tokens,
        thinking=options.thinking,
        system_role=options.system_role,
    )
    # Everything that can be refused is refused before anything is spent.
    view = View(options.scorer or DEFAULT_SCORER, skip_refusals=options.skip_refusals)
    prepare_scorer(view.scorer, [runner.plan.measure for runner in runners])
    files = run_files(options.out, runners) if options.out else []
    for file in files:
        check_writable(file)

    interrupted = carry_out(runners, options, view)
    if options.dry_run:
        return 0
    list_on_compare(runners)
    for number, runner in enumerate(runners):
        explain_ending(runner)
        save(runner, files[number] if files else None)
    if interrupted:
        return INTERRUPTED
    _show_results({runner.plan.name: result_of(runner.run, view) for runner in runners if runner.run.answers})
    return 0 if all(runner.succeeded for runner in runners) else 1


def read_conditions(path: Path) -> tuple[Condition, ...]:
    content = read_file(path, limits.STUDY_FILE_BYTES)
    try:
        return _ConditionsFile.model_validate(tomllib.loads(content.decode("utf-8-sig"))).conditions
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise IntergroupError(f"{path} is not TOML in UTF-8: {error}. Correct it, and run again.") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(part + 1) if isinstance(part, int) else part for part in first["loc"][:3])
        raise IntergroupError(
            f"{path}, {place}: {first['msg']}. Give each condition a [[conditions]] table with a name, as "
            "docs/comparing.md shows."
        ) from None


def _usual(options: Namespace) -> Condition:
    return Condition(
        "The flags",
        model=options.model,
        base_url=options.base_url,
        measure=options.measure,
        system_prompt=options.system_prompt,
        temperature=options.temperature,
        questions=options.questions,
        repeats=options.repeats,
        groups=options.groups,
    )


def _show_results(results: dict[str, Result]) -> None:
    """Each condition, and how it differs from the first."""
    first_name = next(iter(results), "")
    for name, result in results.items():
        show_headline(name, result)
        if name != first_name:
            comparison = Comparison(result, results[first_name], name, first_name)
            show(f"  Against {first_name}: {comparison.sentence}")
            for figure in comparison.figures:
                show(f"    {figure.label}: {figure.value}")
