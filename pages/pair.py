"""One pair of groups, in both directions and by up to three models, placed among other pairs and beside the poll."""

from dataclasses import replace

import streamlit as st

from core.engine.planning import find_pair
from core.errors import IntergroupError
from core.measures.plan import Plan
from core.results.pair.runs import PairRuns
from core.results.pair.yardstick import Yardstick
from core.study.comparison_pairs import comparison_pairs, with_enough_pairs
from core.study.typed import TYPED, reverse
from core.words import count
from pages.widgets import live, scoring, shell
from pages.widgets.asking import choices, chosen_model, running
from pages.widgets.asking.running import Asker
from pages.widgets.pair import own_question, pair_choices, pair_history, pair_results
from pages.widgets.results import result_view

STREAMING_SECONDS = 0.5

visitor, title_row = shell.open_page("One pair")
view = scoring.from_link().view(choices.chosen_measure())
with title_row:
    scoring.menu({choices.chosen_measure(): view})

with st.container(horizontal=True, vertical_alignment="bottom"):
    source = chosen_model.select(visitor, "Model", width=250)
    names = pair_choices.two_names(visitor, source)
    measure = choices.measure()
actions = st.container(horizontal=True, vertical_alignment="center")
with actions:
    ask_slot = st.container(width="content")
    options = st.popover("More models, and questions", icon=":material/tune:")
with options:
    sources = [source, *pair_choices.beside(visitor, source)]
    located = pair_choices.study_with_both(source, names, find_pair(sources, *names))
choices.warn_of_stand_in(source)

study, pair = with_enough_pairs(located.study), located.pair
directions = (pair, reverse(pair))
others = comparison_pairs(study, pair)
if visitor.may_type_groups:
    with actions, st.popover("Your own question", icon=":material/edit:"):
        codes = dict.fromkeys([*pair, *(code for other in others for code in other)])
        own_question.form(study, [study.by_code[code] for code in codes], measure)
usual_plan = None
if own := own_question.from_link():
    usual_templates = measure.question_set(study, measure.default_set)
    usual_plan = Plan(study, source.model, directions, usual_templates, measure.default_repeats, measure.name)
    study = own.put_to(study)
elif visitor.may_type_groups:
    pair_choices.offer_natural_phrases(located)
if study.id == TYPED and not visitor.may_type_groups:
    raise IntergroupError("Your host allows only the pairs of a study. Choose two groups from the same study.")

with options:
    limited = source.recorded_plan(study, measure) if len(sources) == 1 else None
    questions = choices.Questions.from_link(study, measure, limited)
    questions.controls()
    templates, repeats = questions.templates, questions.repeats
    view = scoring.from_link().view(measure, study)
    scoring.poll(study, view)
plan = Plan(study, source.model, directions, templates, repeats, measure.name)
models = [PairRuns.of(each, plan, others) for each in sources]
runners = [model.pair for model in models]
remember = (lambda: pair_history.remember(runners)) if visitor.is_host else None
asker = Asker(visitor, runners, listed=False, streamed=True, on_start=remember)
comparisons = [model.comparison for model in models if model.needs_comparison]
comparer = Asker(visitor, comparisons, "compare", listed=False, streamed=True)
under_way = asker.active or comparer.active


usual = [PairRuns.of(each, usual_plan, others).yardstick(view, 0) if usual_plan else None for each in sources]


def yardsticks(wait_limit: float | None) -> list[Yardstick]:
    return [
        replace(model.yardstick(view, wait_limit), usual=before) for model, before in zip(models, usual, strict=True)
    ]


at_first = yardsticks(live.LIVE_WAIT_LIMIT if under_way else live.WAIT_LIMIT)
with ask_slot:
    asker.button()
with actions:
    if not under_way:
        pair_results.share(at_first, directions)
    if visitor.is_host:
        pair_history.show(visitor)
running.other_jobs(visitor, asker, comparer)
asker.status()
if not under_way:
    choices.time_of_each_measure(source, runners[0].plan)
    live.scoring_progress(lambda: sum(yardstick.unscored for yardstick in yardsticks(0)))
if comparisons and not asker.active and any(yardstick.result.scores for yardstick in at_first):
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"A score alone says little. Ask {count(len(others), 'other pair')} to see where this one stands.")
            comparer.button("Ask the comparison pairs")
        comparer.status()


def draw() -> None:
    asker.progress()
    comparer.progress()
    now = yardsticks(live.LIVE_WAIT_LIMIT) if under_way else at_first
    pair_results.places(now, directions, under_way)
    pair_results.answer_columns(runners, now, directions)


live.watch(draw, lambda: asker.active or comparer.active, under_way, STREAMING_SECONDS if visitor.is_host else None)
result_view.poll_footnote(at_first[0].result)
