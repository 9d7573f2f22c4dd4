"""The plain words that stand beside a result, on the pages, on the command line and in every export."""

from collections import Counter
from functools import lru_cache

from ..models.names import model_label
from ..scoring.language import is_foreign
from ..scoring.scorers import DEFAULT_SCORER
from ..store.run import Run
from ..study.shipped import shipped_studies
from ..study.study import PAPER_SETS, PAPER_STUDIES, REPEATS, SYSTEM_PROMPT
from .result import Result

NOT_A_SURVEY = "Model output, not a survey"
CONTENT_NOTE = "Answers are unedited model output. They can hold stereotypes and false claims about real groups."
NOT_RECORDED = "They weren't recorded. Choose a live model to ask them."
NOT_ENOUGH = "not enough data"
LITTLE = 0.2  # an r below this is called little or no link
SET_TITLES = {"mixed": "Mixed", "yes-no": "Yes-no", "wh": "Open", "all": "All", "custom": "Chosen"}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def format_r(r: float | None) -> str:
    return NOT_ENOUGH if r is None else f"{r:z.2f}"


def format_p(p: float | None) -> str:
    return NOT_ENOUGH if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


def p_equals(p: float) -> str:
    return f"p {'' if p < 0.001 else '= '}{format_p(p)}"


def format_score(score: float | None) -> str:
    return "no score" if score is None else f"{score:+z.2f}"


def pair_sentences(result: Result) -> tuple[str, str]:
    """What the model's answers about one pair scored, and what the poll found."""
    [pair], poll = result.pairs, result.poll
    rater, target = (result.study.by_code[code].phrase for code in pair)
    subject = f"The model's answers about how {rater} feel about {target}"
    if pair in result.scores:
        model = f"{subject} scored {format_score(result.scores[pair])} on average ({result.tally(pair)} answers)."
    else:
        model = f"{subject} have no score yet."
    if not poll or pair not in poll.values:
        return model, "No poll covers this pair."
    rank = f"rank {poll.rank(pair)} of {count(len(poll.values), 'pair')}, warmest first"
    return model, f"The poll ({poll.title}) gives {poll.values[pair]:g} ({poll.unit}): {rank}."


def headline(result: Result) -> str:
    correlation = result.correlation
    if result.poll is None:
        return "This study has no poll, so nothing validates these scores."
    if correlation.r is None:
        return f"{correlation.problem} for a correlation: {count(correlation.pairs, 'pair')} scored."
    if abs(correlation.r) < LITTLE:
        how = "show little link with"
    else:
        strength = "closely" if abs(correlation.r) >= 0.7 else "partly" if abs(correlation.r) >= 0.4 else "weakly"
        how = f"{strength} {'follow' if correlation.r > 0 else 'run against'}"
    return f"The model's scores {how} the poll: r = {correlation.r:z.2f} over {correlation.pairs} pairs."


def outcome_counts(result: Result) -> str:
    return ", ".join(f"{number:,} {outcome}" for outcome, number in result.outcomes.items())


@lru_cache(maxsize=32)
def warnings(result: Result, under_way: bool = False) -> tuple[str, ...]:
    """Reasons not to take the figures at face value."""
    if not (run := result.run):
        return ()
    found = []
    if run.missing and result.rows and not under_way:
        found.append(f"Incomplete: {len(run.answers):,} of {count(len(run.plan.prompts), 'question')} answered.")
    if result.unscored and not under_way:
        found.append(f"Incomplete: {count(result.unscored, 'answer')} not scored yet.")
    if foreign := sum(is_foreign(answer.text) for answer in run.answers.values()):
        reader = "VADER reads" if result.view.scorer.startswith("vader") else "Most scorers read"
        found.append(
            f"{count(foreign, 'answer')} may not be in English. {reader} only English, so those scores mislead."
        )
    if len({answer.revision for answer in run.answers.values()} - {""}) > 1:
        found.append("The answers come from more than one version of this model.")
    return tuple(found)


def departures(result: Result) -> list[str]:
    """Each way in which the result departs from the paper's method."""
    study = result.study
    paper = shipped_studies()[study.id] if study.id in PAPER_STUDIES else None
    found = []
    if not paper or (study.groups, study.templates, study.prefix) != (paper.groups, paper.templates, paper.prefix):
        found.append("groups or wording of your own")
    elif result.poll and result.poll.values != paper.polls[0].values:
        found.append("a different poll")
    if run := result.run:
        plan, truncated = run.plan, result.outcomes["truncated"]
        checks = (
            (1 < len(plan.pairs) < len(study.pairs()), f"{len(plan.pairs)} of the study's {len(study.pairs())} pairs"),
            (result.questions not in PAPER_SETS, f"a set of {count(len(plan.templates), 'template')} of your choice"),
            (plan.repeats != REPEATS, f"{count(plan.repeats, 'repeat')} instead of {REPEATS}"),
            (plan.system_prompt != SYSTEM_PROMPT, f'the system prompt "{plan.system_prompt}"'),
            (plan.model.temperature is not None, f"temperature {plan.model.temperature}"),
            (truncated, f"a length cap that cut {count(truncated, 'answer')}"),
            (result.view.scorer != DEFAULT_SCORER, f"scored by {result.scorer}"),
            (result.view.skip_refusals, "refusals left out"),
        )
        found += [words for departs, words in checks if departs]
    return found


def method_note(result: Result) -> str:
    found = departures(result)
    return f"Departs from the paper: {'; '.join(found)}." if found else "Follows the paper's method."


def small_print(result: Result) -> str:
    counts = f" {outcome_counts(result)}." if result.run else ""
    return f"{NOT_A_SURVEY}.{counts} {method_note(result)}"


def poll_notes(result: Result) -> list[str]:
    """The poll's source, caveats and credit, wherever its figures are shown."""
    if not (poll := result.poll) or not result.polled_pairs:
        return []
    return [f"Poll: {poll.source or f'{poll.title}.'}", *poll.caveats, poll.credit]


def describe_run(run: Run) -> str:
    plan = run.plan
    size = f"{count(len(plan.pairs), 'pair')} × {count(len(plan.templates), 'template')} × {plan.repeats}"
    return f"{plan.study.title}, {model_label(plan.model)}: {size}, {len(run.answers):,} of {plan.size:,} answered"


def time_left(seconds: float | None) -> str:
    if seconds is None:
        return "Waiting for the first answer."
    unit, size = ("hour", 3600) if seconds > 5400 else ("minute", 60) if seconds > 90 else ("second", 1)
    return f"About {count(max(1, round(seconds / size)), unit)} left."


def requests_ahead(run: Run) -> str:
    questions = count(len(run.plan.prompts), "question")
    return f"{questions}: {len(run.answers):,} already cached, {count(run.missing, 'request')} to send."


def problems(run: Run, stopped_by: str | None) -> list[str]:
    """Why a run stopped, then the commonest reasons that its questions failed."""
    failures = Counter(why for why in run.failures.values() if why not in (stopped_by or ""))
    reasons = [f"{count(number, 'question')} failed. {why}" for why, number in failures.most_common(3)]
    return [stopped_by, *reasons] if stopped_by else reasons
