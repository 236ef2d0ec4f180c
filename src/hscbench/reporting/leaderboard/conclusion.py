"""What won, whether its lead is beyond noise, and what it costs; or what to use without labels."""

import numpy as np
import pandas as pd

from hscbench.clustering.method import Pair
from hscbench.evaluation.columns import PAIR
from hscbench.evaluation.standings import LEVEL, UNTESTED
from hscbench.evaluation.statistics import Interval
from hscbench.evaluation.tables import grouped
from hscbench.reporting.draft import shown_clusters, shown_count, shown_seconds
from hscbench.reporting.markup import shown
from hscbench.reporting.plots import Bar, Plot, share_scale
from hscbench.reporting.section import Section

_KEYS = ("best", "next_best", "third_best")  # of the first blocks' numbers
_MOST_BARS, _MOST_BLOCKS, _BLOCKS_IN_WORDS, _NAMES_IN_A_HEADLINE = 10, 3, 2, 3


def _name(row: pd.Series) -> str:
    return str(Pair(*row[PAIR]))


def _rivals(rows: pd.DataFrame, standing: str) -> list[str]:
    return [_name(row) for _, row in rows[1:].iterrows() if row["standing"] == standing]


def _numbers(key: str, rows: pd.DataFrame) -> dict[str, str]:
    best, tied = rows.iloc[0], rows[rows["ties_with_best"] == 1]
    quickest = tied.sort_values("seconds", kind="stable").iloc[0]
    numbers = {
        "method": _name(best),
        "score": shown(best["ari"]),
        "accuracy": shown(100 * best["accuracy"], ".1f"),
        "clusters": shown_count(best["clusters"]),
        "seconds": shown_seconds(best["seconds"]),
        "ties": str(len(tied) - 1),
        "last_tie": str(len(tied)),
        "level": ", ".join(_rivals(rows, LEVEL)),
        "untested": ", ".join(_rivals(rows, UNTESTED)),
        "range": f"{best['fewest']:,.0f} to {best['most']:,.0f}",
        "rival": _name(rows.iloc[min(1, len(rows) - 1)]),
        "quickest": _name(quickest),
        "quickest_seconds": shown_seconds(quickest["seconds"]),
    }
    return {f"{key}_{name}": text for name, text in numbers.items()}


def _lead(rows: pd.DataFrame) -> str:
    """The end of a sentence. Here and below, @ stands for the block's key."""
    level, untested = _rivals(rows, LEVEL), _rivals(rows, UNTESTED)
    if len(rows) == 1:
        return "with no rival"
    if len(level) == 1 and rows["ari"].iloc[1] == rows["ari"].iloc[0]:
        return "level with {@_level}"
    if len(level) > _NAMES_IN_A_HEADLINE:
        return "but {@_ties} other methods are within noise of it"
    if level:
        return "but its lead over {@_level} is within noise"
    if untested:
        over = "over {@_untested} " if len(untested) < len(rows) - 1 else ""
        return f"but its lead {over}was not tested"
    return "and its lead over every other is beyond noise"


def _details(rows: pd.DataFrame) -> str:
    best, tied = rows.iloc[0], rows[rows["ties_with_best"] == 1]
    clusters = "{@_clusters} clusters"
    clusters = clusters if best["fewest"] == best["most"] else f"a mean of {clusters} ({{@_range}})"
    text = f"Its ARI is {{@_score}}, with {clusters} and {{@_accuracy}}% matched accuracy."
    if not np.isnan(best["seconds"]):
        text += " It clusters the images in {@_seconds} s, once their features are computed"
        is_slow = tied["seconds"].min() < best["seconds"] / 2
        text += (
            "; {@_quickest}, within noise of it, takes {@_quickest_seconds} s." if is_slow else "."
        )
    if len(tied) - 1 > _NAMES_IN_A_HEADLINE:
        text += " Within noise of it are {@_level}."
    if len(tied) > 1 and _rivals(rows, UNTESTED):
        tested = rows["difference_high"].notna().any()
        text += " Its lead over {@_untested} was not tested." if tested else " No lead was tested."
    return text


def _plot(methods: pd.DataFrame) -> Plot | None:
    blocks = list(grouped(methods[methods["grid"] == 0], "block").items())[:_MOST_BLOCKS]
    bars = [
        Bar.of(
            _name(row),
            Interval(row["ari"], row["subsamples_high"] - row["ari"]),
            ".3f",
            block if len(blocks) > 1 else "",
            "" if np.isnan(row["seconds"]) else f"{shown_seconds(row['seconds'])} s",
        )
        for block, rows in blocks
        for _, row in rows.head(min(6, _MOST_BARS // len(blocks))).iterrows()
    ]
    share_scale([plot := Plot("The leading methods' ARI, and their time to cluster.", bars)])
    return plot if bars else None


def winners(methods: pd.DataFrame, beats_chance: bool) -> Section:
    section, sentences = Section("Leaderboard", "", plot=_plot(methods)), []
    blocks = methods.groupby("block", sort=False)
    for index, (block, rows) in enumerate(blocks):
        key = _KEYS[index] if index < len(_KEYS) else f"block{index + 1}"
        section.numbers |= _numbers(key, rows)
        where = f"{block}: " if len(blocks) > 1 else ""
        if rows["grid"].iloc[0]:
            verdict = f"{where}{{@_method}} is highest, but the labels picked it."
        else:
            verdict = f"{where}{{@_method}} comes first, {_lead(rows)}."
        verdict, details = (text.replace("{@", "{" + key) for text in (verdict, _details(rows)))
        section.headline = section.headline or verdict
        if index < _BLOCKS_IN_WORDS:
            sentences += [verdict, details] if index else [details]
    if len(blocks) > _BLOCKS_IN_WORDS:
        sentences.append("The ranking has the other blocks.")
    if not beats_chance:
        section.headline = "No method is shown to beat random labels."
        sentences = [
            "The classes may say nothing of what the images show, as when folders are years or "
            "albums; labels=none groups the images without them. The first is {best_method}.",
            _details(methods[:1]).replace("{@", "{best"),
        ]
    section.finding = " ".join(sentences)
    return section


def recommendation(first: pd.Series, clusters: int) -> Section:
    numbers = {"best_method": _name(first), "best_score": shown(first["silhouette"])}
    numbers |= {"best_clusters": f"{clusters:,}"}
    numbers |= {"best_seconds": shown_seconds(first["seconds"])}
    advice = (
        "None of these methods has a record on labelled collections, so none is recommended."
        if np.isnan(first["record"])
        else "We recommend {best_method}: of the methods run, it has the best record on labelled "
        "collections of many kinds. It takes {best_seconds} s."
    )
    finding = f"There are no labels, so no method can be scored. {advice} Judge the groups by eye."
    if first["fewest"] != first["most"]:
        numbers["best_mean_clusters"] = shown_clusters(first)
        finding += " They are the first seed's; the mean number over seeds is {best_mean_clusters}."
    groups = "one group" if clusters == 1 else "{best_clusters} groups"
    return Section(
        "Leaderboard", finding, numbers, headline=f"{{best_method}} sorts the images into {groups}."
    )
