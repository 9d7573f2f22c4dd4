"""The table of results in docs/method.md. Further scorers of tone can be named as arguments."""

import sys

from core.measures.measures import DEFAULT_MEASURE
from core.results.report import open_results
from core.results.sentences import format_r
from core.store.recordings import shipped_recordings
from core.study.shipped import shipped_studies
from core.study.study import PAPER_STUDIES

studies = [*PAPER_STUDIES, *(study for study in shipped_studies() if study not in PAPER_STUDIES)]

print(f"| Model | Scorer | {' | '.join(studies)} |\n|{'---|' * (len(studies) + 2)}")
for recording in shipped_recordings():
    for measure in recording.measures:
        scorers = [measure.default_scorer, *sys.argv[1:]] if measure is DEFAULT_MEASURE else list(measure.scorers())
        for scorer in scorers:
            found = [result for _, result in open_results(recording.name, scorer, measure=measure.name)]
            usual = [result for result in found if result.question_set == measure.default_set]
            rs = {result.study.id: format_r(result.correlation.r) for result in usual}
            cells = [found[0].model, measure.scorer_title(scorer), *(rs.get(study, "") for study in studies)]
            print(f"| {' | '.join(cells)} |")
