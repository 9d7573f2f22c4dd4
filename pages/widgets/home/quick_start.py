"""From nothing to a live result: the largest built-in model that fits, the direct question, and one study."""

import streamlit as st

from core.classroom.visitor import Visitor
from core.engine import downloads
from core.engine.money import describe_time
from core.engine.runner import Runner
from core.engine.sources import Live
from core.measures.measures import QUICKEST_MEASURE
from core.measures.plan import Plan
from core.models.builtin import weights
from core.models.builtin.provider import Builtin
from core.models.builtin.weights import SIZES, BuiltinModel
from core.models.provider import Progress
from core.models.providers import parse_model
from core.study.shipped import shipped_studies
from core.words import count, file_size

from .. import shell, text
from ..asking.chosen_model import AFRESH

_STUDY = "nationality"


def button(visitor: Visitor) -> None:
    if visitor.is_host and st.button("Run it on this computer", icon=":material/computer:"):
        _dialog(visitor)


@st.dialog("Run it on this computer")
@text.explained()
def _dialog(visitor: Visitor) -> None:
    if obstacle := Builtin.obstacle():
        text.problem(obstacle)
        return
    suggested = weights.largest_that_fits()
    titles = {name: size.title for name, size in SIZES.items()}
    titles[suggested.name] += " (the largest that fits)"
    size = SIZES[st.selectbox("Model", titles, list(titles).index(suggested.name), format_func=titles.__getitem__)]
    model, measure = parse_model(f"builtin:{size.name}"), QUICKEST_MEASURE
    plan = Plan.of(shipped_studies()[_STUDY], model, measure.default_set, measure.default_repeats, None, measure)
    runner = Runner(Live(model), plan)

    st.text(_what_it_downloads(size) if runner.download_size else "There is nothing to download.")
    if runner.to_ask:
        asked = count(runner.to_ask, "one-word question")
        st.text(f"It asks {asked} about nations, and you watch the chart form. {describe_time(runner.run)}")
    text.small("It needs no key, and your questions stay on this computer. Smaller models agree less with the polls.")
    if st.button("Download and run" if runner.download_size else "Run", type="primary"):
        _start(visitor, runner)
        address = {"model": model.id, "study": _STUDY, "measure": measure.name, AFRESH: "yes"}
        st.switch_page(shell.STUDY, query_params=address)


def _what_it_downloads(size: BuiltinModel) -> str:
    return (
        f"It downloads {size.title} from Hugging Face, once: {file_size(size.download_bytes)}. Preparing it takes a "
        f"minute or two more, and it then keeps {file_size(size.converted_bytes)} on disk."
    )


def _start(visitor: Visitor, runner: Runner) -> None:
    def download_and_start(progress: Progress) -> None:
        runner.download(progress)
        visitor.start(runner)

    if runner.download_size:
        downloads.start(runner.plan.model.spec, download_and_start)
    elif runner.to_ask:
        visitor.start(runner)
