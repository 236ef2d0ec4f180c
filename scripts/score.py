"""Score every method at every seed. Without labels, each gets a silhouette."""

import json
from pathlib import Path

from hscbench.clustering.method import Pair
from hscbench.evaluation.columns import COLUMNS
from hscbench.evaluation.scoring import score_runs
from hscbench.jobs.job import job
from hscbench.jobs.results import Results
from hscbench.planning.paths import Folder
from hscbench.planning.studies import Needs
from hscbench.support.storage import write_csv, write_text


@job
def main(
    folder: Folder,
    pairs: dict[str, list[Pair]],
    metrics: dict[str, str],
    needs: Needs,
    scores: Path,
    unrounded: Path,
) -> None:
    results = Results(folder)
    studies = [study for study in needs.possible_studies(results.info) if study in pairs]
    scored = list(dict.fromkeys(pair for study in studies for pair in pairs[study]))
    runs, repeats = results.runs(scored), results.repeats(needs.experiment, scored)
    rows = score_runs(runs, results.truth, repeats) if studies else []
    for name in (
        {pair.feature for pair in runs} & metrics.keys() if not results.info.classes else ()
    ):
        from hscbench.evaluation.geometry import silhouettes  # most runs do without its imports

        own, images = (run for p, run in runs.items() if p.feature == name), results.truth.scored
        labels = [row[images] for run in own for row in run.labels]
        values = silhouettes(results.feature(name)[images], metrics[name], labels)
        for row, value in zip([r for r in rows if r["feature"] == name], values, strict=True):
            row["silhouette"] = value
    write_csv(scores, {column: [row[column] for row in rows] for column in COLUMNS})
    write_text(unrounded, json.dumps(rows))
