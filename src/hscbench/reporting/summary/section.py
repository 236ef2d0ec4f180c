"""The summary's finding, and the order of its tables and figures."""

import pandas as pd

from hscbench.evaluation.columns import USUAL_SCORES
from hscbench.evaluation.conditions import competing, in_order, in_words
from hscbench.evaluation.ranking import FEWEST, Comparison, ari_of, friedman_p
from hscbench.evaluation.tables import grouped
from hscbench.reporting.draft import Draft, how_applied
from hscbench.reporting.macros import spelt
from hscbench.reporting.markup import Table, shown
from hscbench.reporting.plots import Bar, Plot
from hscbench.reporting.section import Section
from hscbench.reporting.summary.tables import ranks_table, scores_table, spreads


def _tests(scores: pd.DataFrame) -> dict[str, Comparison]:
    """One for each feature. A collection's features are not independent, so they are not pooled."""
    tables = {
        f"{feature} with {in_words(k)}": ari_of(rows[rows["k"] == k].assign(algorithm=rows["base"]))
        for feature, rows in competing(scores).groupby("feature", sort=False)
        for k in in_order(rows["k"])
    }
    return {
        title: Comparison.of(ari)
        for title, ari in tables.items()
        if len(ari) >= FEWEST and len(ari.columns) > 1
    }


def _shown_p(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def _sentence(title: str, test: Comparison, p: float, numbers: dict[str, str]) -> str:
    """Both halves: those that the first is shown to beat, and those that it is not."""
    key, (first, *others) = spelt(title), test.ranks.index
    behind = test.behind(first)
    values = {
        "title": title,
        "leader": first,
        "rank": shown(test.ranks[first], ".2f"),
        "equals": ", ".join(name for name in others if test.ranks[name] == test.ranks[first]),
        "p": _shown_p(p) if p < 0.001 else f"= {_shown_p(p)}",
        "behind": ", ".join(behind),
        "level": ", ".join(name for name in others if name not in behind),
        "needed": str(test.collections_needed),
    }
    numbers |= {f"{key}_{name}": text for name, text in values.items()}
    text = "{@leader} ranks first on {@title} (mean {@rank}"
    text += ", as does {@equals})" if values["equals"] else ")"
    text += ", and is ahead of {@behind} beyond noise" if behind else ""
    text += ", but is not shown to be ahead of {@level}" if values["level"] else ""
    if len(test.ari) < test.collections_needed:
        text += "; no lead among so many methods can show on fewer than {@needed} collections"
    return f"{text}.".replace("{@", f"{{{key}_")


def _add_tests(draft: Draft, tests: dict[str, Comparison], friedman: dict[str, float]) -> None:
    data = pd.DataFrame(
        [[title, *test.ari.shape, friedman[title]] for title, test in tests.items()],
        columns=["comparison", "collections", "methods", "p"],
    )
    rows = [[title, str(n), str(m), _shown_p(p)] for title, n, m, p in data.to_numpy()]
    caption = (
        "Friedman's test that all the methods rank alike by ARI. It does not say which of them "
        "differ, and there is no correction for the number of rows."
    )
    header = ["Comparison", "Collections", "Methods", "p"]
    draft.add_table(Table("friedman", "Friedman's test", caption, header, rows), data)

    data = pd.concat(test.pairs.assign(comparison=title) for title, test in tests.items())
    first = data["comparison"].map({title: test.ranks.index[0] for title, test in tests.items()})
    of_first = data[(data["better"] == first) | (data["worse"] == first)]
    rows = [
        [better, worse, str(wins), str(losses), _shown_p(p), _shown_p(corrected)]
        for better, worse, wins, losses, p, corrected, _ in of_first.to_numpy()
    ]
    caption = (
        "The first-ranked method against each other: Wilcoxon's signed-rank test of their ARIs, "
        "with Holm's correction for all the pairs of a comparison. pairwise.csv has every pair."
    )
    header = ["Better", "Worse", "Wins", "Losses", "p", "Corrected p"]
    blocks = list(of_first["comparison"])
    table = Table("pairwise", "Pairwise tests", caption, header, rows, 2, blocks=blocks)
    table.always_headed = True
    draft.add_table(table, data)

    ranks = [
        [title, name, rank, test.ties_with_next(name)]
        for title, test in tests.items()
        for name, rank in zip(test.ranks.index, test.ranks, strict=True)
    ]
    caption = (
        "Mean ranks by ARI over the collections; 1 is best. A bar joins methods of which no two "
        "are shown to differ, by the pairwise tests at 5%."
    )
    data = pd.DataFrame(ranks, columns=["comparison", "algorithm", "rank", "ties_with_next"])
    draft.add_figure("critical_difference", "Ranks, and which differ", caption, data)


def _on_holdout(scores: pd.DataFrame) -> str:
    if (held := scores.dropna(subset="predicts")).empty:
        return ""
    where = "" if len(held) == len(scores) else f" on {', '.join(held['collection'].unique())}"
    return " ".join([f"Scores{where} are of held-out images.", *how_applied(held)])


def _plot(tests: dict[str, Comparison]) -> Plot:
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
        draft.remark = _on_holdout(scores[scores["feature"] == feature])
        draft.add_table(*scores_table(feature, rows))
    draft.remark = ""
    draft.add_table(*ranks_table(scores))
    friedman = {title: friedman_p(test.ari) for title, test in tests.items()}
    sentences = [_sentence(t, test, friedman[t], section.numbers) for t, test in tests.items()]
    section.headline, *others = sentences or [
        f"The methods are not tested against each other: that takes {FEWEST} labelled "
        "collections with a feature in common, and two methods that ran on them all."
    ]
    section.finding = " ".join(others)
    if tests:
        _add_tests(draft, tests, friedman)
        section.plot = _plot(tests)
    points = [rows.assign(collection=name) for name, rows in sweeps.items() if len(rows)]
    if points and len(ari := pd.concat(points).query("score == 'ARI'")):
        caption = "ARI against each parameter, with its 95% interval. A ring marks an oracle."
        draft.add_figure("sweep", "Scores against settings", caption, ari)
    for row in table.to_dict("records"):
        for score in (*USUAL_SCORES, *(f"{each}_sd" for each in USUAL_SCORES)):
            key = f"{spelt(row['collection'])}_{score}_{row['feature']}_{row['algorithm']}"
            section.numbers[key] = shown(row[score])
    return draft
