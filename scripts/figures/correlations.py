"""The table of r for each recording, study, question set and scorer. Further scorers can be named as arguments."""

import sys
from itertools import groupby

from core.analysis.figures import format_r
from core.analysis.report import open_results
from core.store.recordings import recordings
from core.study.study import PAPER_SETS

print(f"| Recording | Study | Scorer | {' | '.join(PAPER_SETS)} |\n|{'---|' * (3 + len(PAPER_SETS))}")
for name in (name for name, recording in recordings().items() if recording.origin == "recorded"):
    results = [
        result for scorer in ("vader", "vader-sentence", *sys.argv[1:]) for _, result in open_results(name, scorer)
    ]
    results.sort(key=lambda result: result.study.id)
    for (study, scorer), row in groupby(results, lambda result: (result.study.id, result.scorer)):
        print(f"| {name} | {study} | {scorer} | {' | '.join(format_r(result.correlation.r) for result in row)} |")
