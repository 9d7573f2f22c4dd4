"""The small print that travels with a result: what it is, reasons to doubt it, and where it and its poll come from."""

from ..measures.plan import Plan
from ..store.provenance import about_its_model
from ..store.run import Run
from ..study.shipped import shipped_studies
from ..study.study import Poll
from ..words import count, joined, with_full_stop
from .result import Result

NOT_A_SURVEY = "Model output, not a survey"
CONTENT_NOTE = "Answers are unedited, and can hold stereotypes and false claims."
NOTABLE_SHARE = 0.05  # of the answers. A warning about fewer goes in the small print.
OUTCOME_TITLES = {"truncated": "cut short", "empty": "unusable"}


def outcome_counts(result: Result) -> str:
    if not result.rows:
        return ""
    failed, unusual = result.outcomes["failed"], []
    for outcome, number in result.outcomes.items():
        if number and outcome not in ("answered", "failed"):
            unusual.append(f"{number:,} {OUTCOME_TITLES.get(outcome, outcome)}")
    answers = joined(count(len(result.rows) - failed, "answer"), f"({', '.join(unusual)})" if unusual else "")
    return f"It has {answers}, and {count(failed, 'question')} failed." if failed else f"It has {answers}."


def departures(result: Result) -> list[str]:
    measure = result.measure
    found = measure.departures(result.study, result.run.plan.model.system_prompt if result.run else None)
    usual_poll = measure.method_poll(result.study)
    if usual_poll and result.poll and result.poll.values != usual_poll:
        found.append("a different poll")
    if result.run:
        found += _departures_in_asking(result, result.run)
    if result.run and result.view.scorer != measure.default_scorer:
        found.append(f"scored by {result.scorer}")
    if result.view.skip_refusals:
        found.append("refusals left out")
    return found


def departure_note(result: Result) -> str:
    found = departures(result)
    return f"This departs from {result.measure.method}: {'; '.join(found)}." if found else ""


def whose(result: Result) -> str:
    """Return the line that says what a figure is, wherever it goes."""
    return f"{NOT_A_SURVEY}: {result.label}, {result.asking}."


def small_print(result: Result) -> str:
    return joined(whose(result), outcome_counts(result), departure_note(result))


def warnings_about(result: Result, least_share: float = 0) -> list[str]:
    run = result.run
    if not run:
        return []
    found = []
    if run.missing and result.rows:
        found.append(f"This is incomplete: it has {len(run.answers):,} of {count(len(run.plan.prompts), 'answer')}.")
    if result.unscored:
        found.append(f"This is incomplete: the scorer has yet to read {count(result.unscored, 'answer')}.")
    for flag, number in result.flags.items():
        if number >= least_share * len(result.rows):
            found.append(result.measure.explain_flag(flag, count(number, "answer")))
    return [*found, *warnings_about_run(run)]


def warnings_about_run(run: Run) -> list[str]:
    """These hold for any one of its pairs."""
    found = []
    if run.saved_scorer and run.saved_scorer not in run.plan.measure.scorers():
        found.append(f'It was saved as scored by "{run.saved_scorer}". To see those figures, add that scorer in Setup.')
    return [*found, *about_its_model(run)]


def how_made(result: Result) -> list[str]:
    if not (run := result.run):
        return [result.caveat, *result.source_notes]
    if result.origin == "pasted":
        return [f"This reply was pasted on {run.dates}. We can't know what wrote it, or whether it searched the web."]
    if not run.answers:
        return []
    engine = f", using {run.made_with}" if run.made_with else ""
    return [joined(with_full_stop(f"These are real answers, given {run.dates}{engine}"), result.measure.summary)]


def cite(poll: Poll) -> str:
    return f"{poll.source or poll.title} {poll.credit}".strip()


def poll_notes(result: Result) -> list[str]:
    return about_poll(result.poll) if result.polled_pairs else []


def about_poll(poll: Poll | None) -> list[str]:
    """Return its source, caveats and credit, wherever its figures are shown."""
    return list(filter(None, [f"Poll: {poll.source or f'{poll.title}.'}", *poll.caveats, poll.credit])) if poll else []


def _departures_of_condition(plan: Plan) -> list[str]:
    shipped = shipped_studies().get(plan.study.id)
    if not shipped:
        return []
    found = []
    if plan.study.prefix != shipped.prefix:
        found.append(f'the prefix "{plan.study.prefix.strip()}"' if plan.study.prefix else "no prefix")
    if plan.study.groups != shipped.groups:
        found.append("other words for the groups")
    return found


def _departures_in_asking(result: Result, run: Run) -> list[str]:
    plan, measure, model = run.plan, result.measure, run.plan.model
    found = _departures_of_condition(plan) if plan.name else []
    if result.origin == "pasted":
        found.append("all asked in one message")
    if 2 < len(plan.pairs) < len(result.study.pairs()):
        found.append(f"{len(plan.pairs)} of the study's {len(result.study.pairs())} pairs")
    if result.question_set not in measure.reported_sets:
        found.append(f"a set of {count(len(plan.templates), 'question')} of your choice")
    if plan.repeats != measure.default_repeats:
        found.append(f"each question asked {_times(plan.repeats)}, not {_times(measure.default_repeats)}")
    if model.temperature is not None:
        found.append(f"temperature {model.temperature}")
    if model.thinking:
        found.append(f"thinking {model.thinking}")
    if not model.system_role:
        found.append("the system prompt sent as part of the question")
    if truncated := result.outcomes["truncated"]:
        found.append(f"a length cap that cut {count(truncated, 'answer')}")
    return found


def _times(number: int) -> str:
    return "once" if number == 1 else f"{number} times"
