"""The paper's claims in plain words, each with its evidence as intervals."""

from collections import Counter
from typing import Any

import pandas as pd

from hscbench.evaluation.claims import Evidence
from hscbench.evaluation.tables import records
from hscbench.reporting.plots import Bar, Plot, share_scale
from hscbench.reporting.section import Claim, Section

SOURCE = (
    "The paper is by Yang Xiaohui, Wang Lili and Li Dengfeng, of the School of Mathematics and "
    "Information Sciences at Henan University, Kaifeng. It is in Chinese, and proposes a "
    "hierarchical spectral clustering algorithm for images. Its latest reference is of 2011. Our "
    "copy has lost its title, journal and year, and the values in its tables, so there are none "
    "to compare with."
)
CLAIMS = {
    "beats_hierarchical": "The hybrid is more accurate than hierarchical clustering",
    "beats_spectral": "The hybrid is more accurate than spectral clustering",
    "beats_lbg": "The hybrid is more accurate than LBG on each of three histograms",
    "beats_kmeans": "The hybrid is more accurate than k-means on each of three histograms",
    "time_order": "The hybrid is slower than spectral clustering, and faster than hierarchical",
    "hierarchical_skewed": "Half of hierarchical clustering's clusters hold one image",
    "hsc_balanced": "The hybrid and spectral clustering give fairly even sizes",
    "purity_by_cluster": "The hybrid is purer than spectral clustering in all clusters but one",
}
_CENTRAL = ["beats_hierarchical", "beats_spectral"]
_COMPARED = {
    "holds": "is beyond noise",
    "fails": "is beyond noise",
    "inconclusive": "may be noise",
}
_VERDICTS = {  # of one claim, and of several
    "holds": ("holds", "hold"),
    "fails": ("fails", "fail"),
    "inconclusive": ("cannot be decided", "cannot be decided"),
    "by_construction": ("is true by our own choice", "are true by our own choice"),
}


def _plot(evidence: Evidence) -> Plot:
    bars = [Bar.of(label, each, evidence.form) for label, each in evidence.intervals.items()]
    return Plot(evidence.measure, bars, evidence.threshold)


def shown_claims(claims: pd.DataFrame) -> list[Claim]:
    found = [
        Claim(name, CLAIMS[name], verdict.replace("_", " "), evidence.note, _plot(evidence))
        for name, verdict, evidence in claims[["claim", "verdict", "details"]].to_numpy()
    ]
    for measure in {claim.plot.caption for claim in found}:
        share_scale([claim.plot for claim in found if claim.plot.caption == measure])
    return found


def _headline(verdicts: set[str]) -> str:
    outcome = (
        "fails" if "fails" in verdicts else "holds" if verdicts == {"holds"} else "is not supported"
    )
    return (
        "The paper's central claim, that its hybrid of hierarchical and spectral clustering is "
        f"more accurate than either, {outcome}."
    )


def _against(rival: str, claim: dict[str, Any]) -> str:
    if not claim["details"].intervals:
        return f"It could not be compared with {rival} clustering."
    (lead,) = claim["details"].intervals.values()
    if lead.centre == 0:
        return f"It equals {rival} clustering."
    side = "above" if lead.centre > 0 else "below"
    noise = "was not tested" if pd.isna(lead.margin) else _COMPARED[claim["verdict"]]
    return f"That is {side} {rival} clustering's {{rand_ehd_{rival}}}, by a gap that {noise}."


def conclusion(claims: pd.DataFrame) -> Section:
    rows, counts = {row["claim"]: row for row in records(claims)}, Counter(claims["verdict"])
    tally = [f"{counts[v]} {words[counts[v] > 1]}" for v, words in _VERDICTS.items() if counts[v]]
    numbers = {"claims_tally": ", ".join(tally)} | {
        f"claims_{key}": ", ".join(claims.loc[claims["verdict"] == verdict, "claim"]) or "none"
        for key, verdict in (
            ("holding", "holds"),
            ("failing", "fails"),
            ("inconclusive", "inconclusive"),
        )
    }
    finding = [
        "The hybrid, hsc, reaches a Rand index of {rand_ehd_hsc}, where random labels get "
        "{rand_none_chance}.",
        _against("spectral", rows["beats_spectral"]),
        _against("hierarchical", rows["beats_hierarchical"]).replace("That is", "It is"),
        "Of the paper's eight claims, {claims_tally}.",
    ]
    section = Section("The paper", " ".join(finding), numbers, claims=shown_claims(claims))
    section.headline, section.source = (
        _headline({rows[name]["verdict"] for name in _CENTRAL}),
        SOURCE,
    )
    central = [claim.plot for claim in section.claims if claim.name in _CENTRAL]
    section.plot = Plot(central[0].caption, [bar for plot in central for bar in plot.bars], 0)
    share_scale([section.plot])
    return section
