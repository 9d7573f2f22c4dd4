"""A study with no answers yet: what it will show, and a recording that holds it already."""

from core.engine.runner import Runner
from core.measures.measure import Measure
from core.measures.plan import Plan
from core.models.names import model_title
from core.results.headlines import headline
from core.results.result import Result
from core.store.recordings import Recording, shipped_recordings
from core.words import count

from .. import link, text
from ..asking import choices, chosen_model
from ..asking.running import Asker


def applies(result: Result, runner: Runner) -> bool:
    """Also where a recording has only the few answers that the study shares with another, but holds it another way."""
    plan = runner.plan
    return not result.rows or (not runner.source.covers(plan.study, plan.measure) and bool(_nearest_recording(plan)))


def show(result: Result, asker: Asker, runner: Runner) -> None:
    holder = _nearest_recording(runner.plan)
    if runner.source.can_ask:
        _what_it_will_show(result)
    elif holder:
        text.lead("This study was recorded another way.")
    if holder:
        recording, measure = holder
        change = {"model": recording.id, "groups": None, chosen_model.AFRESH: None, **choices.change_to(measure)}
        label = f"Show the recording: {model_title(recording.model)}, {measure.title.lower()}"
        link.button(label, change, type="secondary" if runner.source.can_ask else "primary")
    if runner.source.can_ask or not holder:
        asker.status()


def _what_it_will_show(result: Result) -> None:
    pairs = count(len(result.pairs), "pair")
    if result.poll:
        text.lead(f"No answers yet: each of the {pairs} of groups will become a dot, set against {result.poll.title}.")
    else:
        text.lead(f"No answers yet about the {pairs} of groups.")
        text.warning(headline(result))


def _nearest_recording(plan: Plan) -> tuple[Recording, Measure] | None:
    """Of the same model if there is one, and then by the same measure."""
    shipped = shipped_recordings()
    held = [(one, measure) for one in shipped for measure in one.measures if one.holds(plan.study, measure)]
    return max(held, key=lambda at: (at[0].model.spec == plan.model.spec, at[1] is plan.measure), default=None)
