"""The figures of a result as plain values: the public shape of `intergroup report --json`."""

from dataclasses import replace
from pathlib import Path
from typing import TypedDict

from .. import limits
from ..disk.files import read_file
from ..errors import IntergroupError
from ..measures.direct import SHARE
from ..measures.measure import CUSTOM_SET, Outcome
from ..measures.measures import measure_named, owner_of, prepare_scorer
from ..models.names import RECORDED
from ..scoring.scorers import DEFAULT_SCORER, scorer_named
from ..store.provenance import without_private_details
from ..store.recordings import find_recording, recordings
from ..store.run import Run, kept_with_run
from ..store.run_file import read_run
from . import published
from .result import Result
from .scored import result_of
from .trust import assess
from .views import Preferences, View


class Summary(TypedDict):
    study: str
    model: str
    questions: str
    scorer: str | None
    pairs: int
    r: float | None
    p: float | None
    spearman: float | None
    permutation_p: float | None
    pair_specific_r: float | None
    answers: dict[Outcome, int] | None
    measure: str
    miss: float | None
    guess_miss: float | None
    wording_chosen_here: bool
    seems_recalled: bool | None


@kept_with_run
def by_question_set(run: Run) -> dict[str, Run]:
    """Cut the run into each of its measure's reported sets that it covers. One that covers none stays whole.

    A condition stays whole too, since its questions are part of what its name stands for.
    """
    plan, parts = run.plan, {}
    if plan.name:
        return {plan.question_set or CUSTOM_SET: run}
    for name in plan.measure.reported_sets:
        templates = plan.measure.question_set(plan.study, name)
        if templates and set(templates) <= set(plan.templates):
            parts[name] = run if templates == plan.templates else run.within(replace(plan, templates=templates))
    return parts or {CUSTOM_SET: run}


def results_of(run: Run, view: View) -> list[Result]:
    # A small study's sets can coincide, so each result takes the name of the set that it was cut for.
    return [replace(result_of(part, view), question_set=name) for name, part in by_question_set(run).items()]


def open_results(
    source: str,
    scorer: str | None = None,
    poll: str | None = None,
    skip_refusals: bool = False,
    measure: str | None = None,
) -> list[tuple[str, Result]]:
    """Return the results of "paper", a recording or a run file, each with its model as users write it."""
    owner = owner_of(scorer) if scorer else None
    if scorer and not owner:
        scorer = scorer_named(scorer).name

    def view_of(run: Run) -> View:
        if scorer:
            return View(scorer, poll, skip_refusals)
        return replace(Preferences(skip_refusals=skip_refusals or None).view_of(run), poll=poll)

    name = source.removeprefix(f"{RECORDED}:")
    if source == "paper":
        if skip_refusals or (scorer and scorer != DEFAULT_SCORER):
            raise IntergroupError("The paper published no answers, so they can't be scored again. Use a recording.")
        found = [("paper", result) for result in published.sample_tables(poll)]
    elif name in recordings() and not Path(source).is_file():
        recording = find_recording(name)
        wanted = measure_named(measure) if measure else owner or recording.measures[0]
        runs = [run for run in recording.current_runs if run.plan.measure is wanted]
        found = [(recording.id, result) for run in runs for result in results_of(run, view_of(run))]
    elif Path(source).exists():
        run = read_run(read_file(Path(source), limits.RUN_FILE_BYTES))
        found = [(without_private_details(run).plan.model.spec, result) for result in results_of(run, view_of(run))]
    else:
        raise IntergroupError(
            f'There is no file or recording "{source}". Choose paper, {", ".join(recordings())} or a file.'
        )
    if measure and not any(result.measure is measure_named(measure) for _, result in found):
        raise IntergroupError(f'"{source}" holds no answers for the measure "{measure}". Leave the measure out.')
    if scorer and owner:
        prepare_scorer(scorer, {result.measure for _, result in found})
    polls = dict.fromkeys(known.id for _, result in found for known in result.study.polls)
    if poll and poll not in polls:
        raise IntergroupError(f'There is no poll "{poll}" here. Choose from: {", ".join(polls) or "none"}.')
    for _, result in found:
        if poll and result.measure.gives_figures and result.poll and result.poll.id != poll:
            raise IntergroupError(f"The model was asked about {result.poll.title}. Leave the poll out.")
    return found


def summarise(result: Result, model: str) -> Summary:
    trust = assess(result)
    return Summary(
        study=result.study.id,
        model=model,
        questions=result.question_set,
        scorer=result.view.scorer if result.run and result.view.scorer != SHARE else None,
        pairs=result.correlation.pairs if result.poll else len(result.scores),
        r=result.correlation.r,
        p=result.correlation.p,
        spearman=trust.spearman,
        permutation_p=trust.permutations.p if trust.permutations else None,
        pair_specific_r=trust.pair_specific_r,
        answers=result.outcomes if result.run else None,
        measure=result.measure.name,
        miss=result.accuracy.miss if result.accuracy else None,
        guess_miss=result.accuracy.guess_miss if result.accuracy else None,
        wording_chosen_here=result.poll_that_chose_wording is not None,
        seems_recalled=result.seems_recalled,
    )
