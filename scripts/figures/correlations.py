"""The tables of results in docs/method.md. Further scorers can be named as arguments."""

import sys

from core.results.figures import format_p, format_r
from core.results.report import open_results, summarise
from core.store.recordings import recordings
from core.study.shipped import shipped_studies
from core.study.study import PAPER_STUDIES

shipped = [recording for recording in recordings().values() if recording.origin == "recorded"]
results = [
    result
    for recording in shipped
    for measure in recording.measures
    for _, result in open_results(recording.name, measure=measure.name)
    if result.question_set == measure.default_set
]

print("| Study | Model | Measure | r | Pair-specific r | Permutation p |\n|---|---|---|---|---|---|")
for study in shipped_studies().values():
    if study.id == PAPER_STUDIES[0]:
        print("| **Polls that chose the direct wording** | | | | | |")
    for result in (result for result in results if result.study.id == study.id):
        row = summarise(result, result.model)
        figures = (format_r(row["r"]), format_r(row["pair_specific_r"]), format_p(row["permutation_p"]))
        print(f"| {study.id} | {result.model} | {result.measure.title} | {' | '.join(figures)} |")
    if study.id == PAPER_STUDIES[-1]:
        print("| **Polls that played no part** | | | | | |")

for scorer in sys.argv[1:]:
    for recording in shipped:
        for _, result in open_results(recording.name, scorer):
            print(result.model, result.study.id, result.question_set, result.scorer, format_r(result.correlation.r))
