"""The summary's finding, and the order of its tables and figures."""

import pandas as pd

from hscbench.evaluation.columns import USUAL_SCORES
from hscbench.evaluation.conditions import competing, in_order, in_words
from hscbench.evaluation.ranking import FEWEST, LEVEL, Friedman, friedman, ranks_of
from hscbench.evaluation.tables import grouped
from hscbench.reporting.draft import Draft
from hscbench.reporting.macros import spelt
from hscbench.reporting.markup import Table, shown
from hscbench.reporting.plots import Bar, Plot
from hscbench.reporting.section import Section
from hscbench.reporting.summary.tables import ranks_table, scores_table, spreads


def _tests(scores: pd.DataFrame) -> dict[str, Friedman]:
    """One for each feature. A collection's features are not independent, so they are not pooled."""
    tests = {
        f"{feature} with {in_words(k)}": friedman(
            ranks_of(rows[rows["k"] == k].assign(algorithm=rows["base"]))
        )
        for feature, rows in competing(scores).groupby("feature", sort=False)
        for k in in_order(rows["k"])
    }
    return {title: test for title, test in tests.items() if test}


def _shown_p(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"= {p:.3f}"


def _sentence(title: str, test: Friedman, numbers: dict[str, str]) -> str:
    key, first = spelt(title), test.ranks.index[0]
    leaders = test.ranks.index[test.ranks == test.ranks[first]]
    behind = [name for name in test.ranks.index if test.differ(first, name)]
    numbers |= {
        f"{key}_title": title,
        f"{key}_leader": " and ".join(leaders),
        f"{key}_rank": shown(test.ranks[first], ".2f"),
        f"{key}_p": _shown_p(test.p),
        f"{key}_behind": ", ".join(behind),
    }
    if test.p > LEVEL:
        verdict = f"but the methods are not shown to differ (p {{{key}_p}})"
    elif behind:
        verdict = f"and is ahead of {{{key}_behind}} beyond noise (Friedman's p {{{key}_p}})"
    else:
        verdict = f"and the methods differ (p {{{key}_p}}), but no two by the critical difference"
    return f"{{{key}_leader}} ranks first on {{{key}_title}} (mean {{{key}_rank}}), {verdict}."


def _add_tests(draft: Draft, tests: dict[str, Friedman]) -> None:
    data = pd.DataFrame(
        [
            [title, t.collections, len(t.ranks), t.p, t.critical_difference]
            for title, t in tests.items()
        ],
        columns=["comparison", "collections", "methods", "p", "critical_difference"],
    )
    rows = [
        [title, str(collections), str(methods), _shown_p(p).removeprefix("= "), shown(gap, ".2f")]
        for title, collections, methods, p, gap in data.itertuples(index=False)
    ]
    caption = (
        "Friedman's test that the methods rank alike by ARI, and Nemenyi's critical difference in "
        "mean rank at 5%. There is no correction for the number of rows."
    )
    header = ["Comparison", "Collections", "Methods", "p", "Critical difference"]
    draft.add_table(Table("friedman", "Friedman's test", caption, header, rows), data)
    ranks = [
        [title, name, rank, test.critical_difference, test.ties_with_next(name)]
        for title, test in tests.items()
        for name, rank in zip(test.ranks.index, test.ranks, strict=True)
    ]
    columns = ["comparison", "algorithm", "rank", "critical_difference", "ties_with_next"]
    caption = (
        "Mean ranks by ARI over the collections; 1 is best. A bar joins methods that are not shown "
        "to differ, by Friedman's test and then the critical difference (CD), at 5%."
    )
    draft.add_figure(
        "critical_difference", "Critical differences", caption, pd.DataFrame(ranks, columns=columns)
    )


def _plot(tests: dict[str, Friedman]) -> Plot:
    bars = [
        Bar(str(name), float(rank), 0, shown(rank, ".2f"), title)
        for title, test in tests.items()
        for name, rank in test.ranks.head(4).items()
    ]
    most = max(len(test.ranks) for test in tests.values())
    return Plot(
        "The leading methods' mean rank over the collections; 1 is best.", bars, 1, 0.7, most
    )


def build(scores: pd.DataFrame, sweeps: dict[str, pd.DataFrame]) -> Draft:
    """`scores` are those of all the collections, and `sweeps` the data of their figures."""
    section, table, tests = Section("Results", ""), spreads(scores), _tests(scores)
    draft = Draft(section)
    for feature, rows in grouped(table, "feature").items():
        draft.add_table(*scores_table(feature, rows))
    draft.add_table(*ranks_table(scores))
    section.headline, *others = [_sentence(*each, section.numbers) for each in tests.items()] or [
        f"The methods are not tested against each other: that takes {FEWEST} labelled "
        f"collections with a feature in common, and {FEWEST} methods that ran on them all."
    ]
    section.finding = " ".join(others)
    if tests:
        _add_tests(draft, tests)
        section.plot = _plot(tests)
    points = [rows.assign(collection=name) for name, rows in sweeps.items() if len(rows)]
    if points and len(ari := pd.concat(points).query("score == 'ARI'")):
        caption = "ARI against each parameter, with its 95% interval. A ring marks an oracle."
        draft.add_figure("sweep", "Scores against settings", caption, ari)
    for row in table.to_dict("records"):
        for score in USUAL_SCORES:
            key = f"{spelt(row['collection'])}_{score}_{row['feature']}_{row['algorithm']}"
            section.numbers[key] = shown(row[score])
    return draft
