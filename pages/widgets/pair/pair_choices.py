"""The One pair page's own controls: the two groups, and the models to set beside the first."""

from collections.abc import Sequence

import streamlit as st

from core.classroom.visitor import Visitor
from core.engine.sources import Source
from core.pairs import Pair
from core.study.typed import TYPED, Located, natural_phrase

from .. import link, text

_MOST_BESIDE = 2
_OF_THE_GROUPS = ("study", "poll")


def two_names(visitor: Visitor, source: Source) -> tuple[str, str]:
    rater, target = link.get("from") or "British", link.get("to") or "French"
    listed = [group.name for study in source.studies.values() for group in study.groups]
    names = list(dict.fromkeys([*listed, rater, target]))
    typing = visitor.may_type_groups
    hint = "Pick a group, or type any other and press Enter." if typing else None
    for label, name, value in (("Feelings of", "from", rater), ("about", "to", target)):
        in_link = link.bound(name, value, _OF_THE_GROUPS)
        st.selectbox(label, names, accept_new_options=typing, help=hint, width=165, **in_link)
    st.button("Swap", icon=":material/swap_horiz:", on_click=link.put, args=({"from": target, "to": rater},))
    return rater, target


def beside(visitor: Visitor, first: Source) -> list[Source]:
    sources = {name: source for name, source in visitor.sources.items() if name != first.id}
    chosen = [name for name in dict.fromkeys(st.query_params.get_all("beside")) if name in sources][:_MOST_BESIDE]
    labels = {name: source.label for name, source in sources.items()}
    link.several("Other models beside it", "beside", labels, chosen, max_selections=_MOST_BESIDE)
    return [sources[name] for name in chosen]


def study_with_both(source: Source, names: Sequence[str], usual: Located) -> Located:
    """Where several studies have both groups, the user may choose whose wording and poll apply."""
    found = {}
    for study in source.studies.values():
        rater, target = map(study.find_group, names)
        if rater and target:
            found[study.id] = Located(study, Pair(rater.code, target.code))
    found[usual.study.id] = usual
    if len(found) == 1:
        return usual
    titles = {name: located.study.title for name, located in found.items()}
    return found[link.select("Worded as in", "study", titles, usual.study.id, ("questions", "poll"))]


def offer_natural_phrases(located: Located) -> None:
    if located.study.id != TYPED:
        return
    for side, code in zip(("from", "to"), located.pair, strict=True):
        if phrase := natural_phrase(located.study.by_code[code]):
            with st.container(horizontal=True, vertical_alignment="center"):
                text.small(f'"{code}" is asked just as typed. Would "{phrase}" read better?')
                st.button('Add "people"', key=f"natural_{side}", on_click=link.put, args=({side: phrase},))
