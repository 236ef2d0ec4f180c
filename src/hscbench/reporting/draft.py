"""A section while it is being built: with the data behind each table and figure."""

import math
from dataclasses import dataclass, field
from typing import Any, Self

import pandas as pd

from hscbench.clustering.method import VOTERS
from hscbench.evaluation.columns import MEASURES, PAIR, USUAL_SCORES
from hscbench.evaluation.conditions import CHOSEN
from hscbench.evaluation.tables import by_pair, grouped, text_columns
from hscbench.reporting.context import Context
from hscbench.reporting.markup import Table, shown
from hscbench.reporting.section import Figure, Section

HALVES = "random halves of the images that all methods share"
MEAN_CLUSTERS = "Where seeds differ in the number of clusters, it is their mean, with the range."


def shown_seconds(value: float) -> str:
    return shown(value, ".3f" if value < 10 else ".1f")


def shown_interval(centre: float, high: float, form: str = ".3f") -> str:
    return shown(centre, form) + ("" if math.isnan(high) else f" ± {high - centre:.3f}")


def shown_count(mean: float) -> str:
    return f"{mean:.1f}".removesuffix(".0")


def shown_clusters(row: Any) -> str:
    """A method's mean number over seeds, with its range if it has one."""
    span = f" ({row['fewest']:,.0f} to {row['most']:,.0f})" * bool(row["fewest"] != row["most"])
    return shown_count(row["clusters"]) + span


def shown_name(algorithm: str, is_oracle: bool) -> str:
    return f"{algorithm} (oracle)" if is_oracle else algorithm


def _span(values: pd.Series, form: str) -> str:
    return " to ".join(dict.fromkeys(map(form.format, (values.min(), values.max()))))


def how_applied(scores: pd.DataFrame) -> list[str]:
    """To held-out images."""
    sentences = []
    ways = {1: "their own predict", 0: f"a vote of the {VOTERS} nearest fitted images"}
    for predicts, way in ways.items():
        if names := [*scores.loc[scores["predicts"] == predicts, "base"].unique()]:
            sentences.append(f"Applied by {way}: {', '.join(names)}.")
    return sentences


def remark_on(context: Context, scores: pd.DataFrame | None = None) -> str:
    """What departs from the defaults, and who made other clusters than were asked for."""
    shown = set(context.about if scores is None else scores[["feature", "base"]].to_numpy().flat)
    absent = context.about.keys() - shown
    changed = "; ".join(
        f"{n} with {how}" for n, how in context.departures.items() if n not in absent
    )
    sentences = [f"Not the defaults: {changed}."] if changed else []
    if context.held_out and scores is not None:
        sentences += ["Scores are of the held-out images.", *how_applied(scores)]
    noise = []
    for name, rows in [] if scores is None else grouped(scores, "algorithm").items():
        counts, asked = rows["clusters"], context.counts.get(name, 0)
        if asked and (rows["k"] != CHOSEN).all() and (counts != asked).any():
            span = _span(counts, "{:,}")
            noun = "cluster" if span == "1" else "clusters"
            sentences.append(f"{name} made {span} {noun}, where {asked:,} were asked for.")
        if rows["noise"].max() > 0:
            noise.append(f"{name} {_span(rows['noise'], '{:.0%}')}")
    if noise:
        sentences.append(f"Noise, which joined its nearest cluster: {'; '.join(noise)}.")
    return " ".join(sentences)


@dataclass
class Draft:
    section: Section
    remark: str = ""  # for the tables and figures that are added while it is set
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    figures: dict[str, pd.DataFrame] = field(default_factory=dict)

    @classmethod
    def of_failures(cls, title: str, context: Context) -> Self:
        draft, empty = cls(Section(title, "Every method failed.")), pd.DataFrame(columns=PAIR)
        for name in context.tables:
            draft.add_table(Table(name, title, "No method finished.", PAIR, []), empty)
        for name in context.figures:
            draft.add_figure(name, title, "No method finished.", empty)
        return draft

    def add_table(self, table: Table, data: pd.DataFrame) -> None:
        """The data are unrounded, for the CSV file."""
        table.remark = self.remark
        self.section.tables.append(table)
        self.tables[table.name] = data.assign(remark=self.remark) if self.remark else data

    def add_figure(self, name: str, title: str, caption: str, data: pd.DataFrame) -> None:
        self.section.figures.append(Figure(name, title, caption, text_columns(data), self.remark))
        self.figures[name] = data

    def add_scores(self, means: pd.DataFrame) -> None:
        """Make every mean score a number that prose can cite."""
        for (feature, algorithm), row in by_pair(means.reset_index()).items():
            for score in MEASURES:
                show = shown_seconds if score == "seconds" else shown
                self.section.numbers[f"{score}_{feature}_{algorithm}"] = show(row[score])

    def add_spreads(self, scores: pd.DataFrame, standings: pd.DataFrame) -> None:
        """The same for the deviations over seeds, and for half the width of ARI's interval."""
        deviations = by_pair(scores.groupby(PAIR)[USUAL_SCORES].std().reset_index())
        for pair, row in by_pair(standings).items():
            spreads = {f"{score}_sd": deviations[pair][score] for score in USUAL_SCORES}
            spreads["ari_margin"] = row["subsamples_high"] - row["ari"]
            for name, value in spreads.items():
                self.section.numbers[f"{name}_{pair.feature}_{pair.algorithm}"] = shown(value)
