"""Each study's tables, from what earlier jobs left. A function has its study's name."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from hscbench.clustering.method import CHANCE, Pair
from hscbench.datasets.images.limits import ReadOptions
from hscbench.evaluation.claims import judge
from hscbench.evaluation.columns import PAIR
from hscbench.evaluation.conditions import with_conditions
from hscbench.evaluation.paper import PAPER_FEATURE, THE_THREE
from hscbench.evaluation.scores import neighbour_accuracy
from hscbench.evaluation.scoring import describe_clusters, score_table
from hscbench.evaluation.tables import read_frame
from hscbench.jobs.results import Results
from hscbench.planning.paths import TABLE_FORMATS, Folder
from hscbench.planning.studies import STUDIES
from hscbench.reporting.contact_sheets import Sheets
from hscbench.reporting.context import MOST_THUMBNAILS, Context
from hscbench.reporting.draft import Draft, remark_on
from hscbench.reporting.imbalance import section as imbalance_section
from hscbench.reporting.keywords import section as keywords_section
from hscbench.reporting.keywords.sheets import class_sheets
from hscbench.reporting.latex_tables import latex_table
from hscbench.reporting.leaderboard import section as leaderboard_section
from hscbench.reporting.leaderboard.class_map import add_map
from hscbench.reporting.markup import Table
from hscbench.reporting.paper import section as paper_section
from hscbench.reporting.scale import section as scale_section
from hscbench.reporting.sensitivity import section as sensitivity_section
from hscbench.reporting.sigma import section as sigma_section
from hscbench.reporting.sweep import section as sweep_section
from hscbench.support.storage import read_csv, write_csv, write_text


def write_table(table: Table, data: pd.DataFrame, files: list[Path]) -> None:
    csv, markdown, latex = files
    write_csv(csv, data)
    write_text(markdown, table.to_markdown())
    write_text(latex, latex_table(table))


def write_draft(folder: Folder, draft: Draft) -> None:
    for table in draft.section.tables:
        files = [folder.table(table.name, form) for form in TABLE_FORMATS]
        write_table(table, draft.tables[table.name], files)
    for name, data in draft.figures.items():
        write_csv(folder.figure(name, "csv"), data)


class StudyTables:
    """`pictures` says how to read the images, or is None if the results are to show none."""

    def __init__(self, results: Results, context: Context, pictures: ReadOptions | None) -> None:
        self.results, self.folder, self.context = results, results.folder, context
        self.truth, self.runs, self.pictures = results.truth, results.runs(context.pairs), pictures
        self.inputs = [self.folder.root / name for name in STUDIES[context.study].inputs]

    def _scores(self) -> pd.DataFrame:
        by_pair: dict[Pair, list[dict[str, object]]] = {each: [] for each in [*self.runs, CHANCE]}
        for row in self.results.scores:
            by_pair.get(Pair(row["feature"], row["algorithm"]), []).append(row)
        scores = score_table([row for rows in by_pair.values() for row in rows])
        return with_conditions(scores, self.context.variants, self.context.counts)

    def paper(self) -> Draft:
        context, runs, truth = self.context, self.runs, self.truth
        three = [pair for pair in THE_THREE if pair in runs]
        timings = {pair.algorithm: runs[pair].turns for pair in three if runs[pair].turns}
        as_we_chose = context.on_reference and not context.departures.keys() & set(THE_THREE[0])
        claims = judge(runs, timings, truth, PAPER_FEATURE, as_we_chose)
        write_csv(self.folder.claims, claims.drop(columns="details"))
        clusters = {pair.algorithm: describe_clusters(runs[pair], truth) for pair in three}
        neighbours = {
            name: neighbour_accuracy(truth.codes, distances)
            for name in context.metrics
            if (distances := self.results.distances(name)) is not None
        }
        return paper_section.build(
            self._scores(), claims, clusters, neighbours, truth.names, context
        )

    def leaderboard(self) -> Draft:
        from hscbench.evaluation.layout import sample_map  # loads Numba, which no other study needs

        scores = self._scores()
        draft = leaderboard_section.build(scores, self.runs, self.truth, self.context)
        if best := next(iter(draft.section.ranking), None):
            metric, ids = (
                self.context.metrics.get(best.feature),
                [f.id for f in self.results.images],
            )
            points = (
                sample_map(self.results.feature(best.feature), metric, MOST_THUMBNAILS)
                if metric
                else None
            )
            add_map(draft, best, points, ids, self.runs[best].labels[0], self.truth)
        standing = draft.tables[self.context.study].reindex(columns=[*PAIR, "best_on_feature"])
        write_csv(self.folder.leaderboard_scores, scores.merge(standing, "left", PAIR))
        return draft

    def sweep(self) -> Draft:
        return sweep_section.build(self._scores(), self.runs, self.truth, self.context)

    def _of_subsets(self, build: Callable[[pd.DataFrame, Context, str], Draft]) -> Draft:
        if not (rows := json.loads(self.inputs[0].read_bytes())):
            return Draft.of_failures(self.context.study.capitalize(), self.context)
        scores = with_conditions(pd.DataFrame(rows), self.context.variants, self.context.counts)
        # A small sample may lack a class, so k is not the whole collection's.
        draft = build(scores, self.context, remark_on(replace(self.context, counts={}), scores))
        draft.section.ranking = list(self.runs)
        return draft

    def scale(self) -> Draft:
        return self._of_subsets(scale_section.build)

    def imbalance(self) -> Draft:
        return self._of_subsets(imbalance_section.build)

    def sensitivity(self) -> Draft:
        verdicts = (read_frame(file, ["claim", "verdict", "reading"]) for file in self.inputs)
        return sensitivity_section.build(pd.concat(verdicts), self.context)

    def sigma(self) -> Draft:
        frames = {k: pd.DataFrame(v) for k, v in json.loads(self.inputs[0].read_bytes()).items()}
        return sigma_section.build(frames.pop("sweep"), frames, self.context)

    def keywords(self) -> Draft:
        sizes, named, labels = self.inputs
        text = (
            "CT {keyword_constraint:g}, stop {keyword_stop:g}, least size {keyword_least_size:g}."
        )
        frames = read_frame(sizes, ["linkage"]), read_frame(named, ["class", "keywords"])
        draft = keywords_section.build(*frames, text.format(**self.context.settings), self.context)
        if self.pictures:
            maker = Sheets(self.pictures, self.folder.sheets(self.context.study))
            tables = read_csv(labels), read_csv(named)
            draft.section.sheets = class_sheets(self.results.files, *tables, maker)
        return draft
