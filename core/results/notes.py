"""The small print that travels with a result: what it is, how it was made, and where its poll comes from."""

from ..measures.plan import Plan
from ..store.run import Run
from ..study.shipped import shipped_studies
from ..study.study import Poll
from ..words import count
from .result import Result

NOT_A_SURVEY = "Model output, not a survey"
CONTENT_NOTE = "Answers are unedited, and can hold stereotypes and false claims."
OUTCOME_TITLES = {"truncated": "cut short"}


def outcome_counts(result: Result) -> str:
    counts = []
    for outcome, number in result.outcomes.items():
        if number:
            counts.append(f"{number:,} {OUTCOME_TITLES.get(outcome, outcome)}")
    return ", ".join(counts)


def departures(result: Result) -> list[str]:
    """Each way in which the result departs from its measure's method."""
    measure = result.measure
    found = measure.departures(result.study, result.run.plan.model.system_prompt if result.run else None)
    usual_poll = measure.method_poll(result.study)
    if usual_poll and result.poll and result.poll.values != usual_poll:
        found.append("a different poll")
    if result.run:
        found += _departures_in_asking(result, result.run)
    if result.view.scorer != measure.default_scorer:
        found.append(f"scored by {result.scorer}")
    if result.view.skip_refusals:
        found.append("refusals left out")
    return found


def method_note(result: Result) -> str:
    return _departure_note(result) or f"Follows {result.measure.method}."


def how_made(result: Result) -> str:
    if result.printed:
        return "Only r and p were published."
    scorer = f", scored by {result.scorer}" if result.measure.scores_text else ""
    return f"{result.measure.title}{scorer}. {method_note(result)}"


def small_print(result: Result) -> str:
    sentences = [f"{NOT_A_SURVEY}."]
    if result.rows:
        sentences.append(f"{outcome_counts(result)}.")
    return " ".join([*sentences, method_note(result)])


def page_print(result: Result) -> str:
    """What a page adds to a chart's caption: the counts, and any departure."""
    counts = f"{outcome_counts(result)}." if result.rows else ""
    return f"{counts} {_departure_note(result)}".strip()


def wording_note(result: Result) -> str:
    """Goes wherever the result's r or miss does."""
    if not (poll := result.poll_that_chose_wording):
        return ""
    which = "this poll" if poll is result.poll else f"another poll of these groups ({poll.title})"
    return f"The wording was chosen on {which}, which flatters the model."


def cite(poll: Poll) -> str:
    return f"{poll.source or poll.title} {poll.credit}".strip()


def poll_notes(result: Result) -> list[str]:
    return about_poll(result.poll) if result.polled_pairs else []


def about_poll(poll: Poll | None) -> list[str]:
    """Its source, caveats and credit, wherever its figures are shown."""
    return list(filter(None, [f"Poll: {poll.source or f'{poll.title}.'}", *poll.caveats, poll.credit])) if poll else []


def _departure_note(result: Result) -> str:
    found = departures(result)
    return f"Departs from {result.measure.method}: {'; '.join(found)}." if found else ""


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
    if 2 < len(plan.pairs) < len(result.study.pairs()):
        found.append(f"{len(plan.pairs)} of the study's {len(result.study.pairs())} pairs")
    if result.question_set not in measure.reported_sets:
        found.append(f"a set of {count(len(plan.templates), 'question')} of your choice")
    if plan.repeats != measure.default_repeats:
        found.append(f"{count(plan.repeats, 'repeat')} instead of {measure.default_repeats}")
    if model.temperature is not None:
        found.append(f"temperature {model.temperature}")
    if model.thinking:
        found.append(f"thinking {model.thinking}")
    if not model.system_role:
        found.append("the system prompt sent as part of the question")
    if truncated := result.outcomes["truncated"]:
        found.append(f"a length cap that cut {count(truncated, 'answer')}")
    return found
