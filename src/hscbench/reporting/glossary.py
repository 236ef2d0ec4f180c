"""Explains each score, feature and algorithm where a page first names it."""

import re

SCORES = {
    "Rand": "the share of pairs of images on which clusters and classes agree, together or apart; "
    "even random labels score high",
    "ARI": "the adjusted Rand index, of how well clusters match classes: 1 is perfect, 0 is chance",
    "NMI": "normalised mutual information: how much a cluster tells of the class, from 0 to 1",
    "AMI": "NMI adjusted so that chance scores 0",
    "Accuracy": "the share of images that are right when each cluster is matched with one class",
    "ACC": "the share of images that are right when each cluster is matched with one class",
    "Purity": "the share of a cluster that is of its commonest class",
    "Silhouette": "how much nearer images are to their own cluster than to the next, from −1 to 1",
    "chance": "labels drawn at random",
}

IN_PERCENT = {
    "ARI": SCORES["ARI"].replace("1 is perfect", "1, or 100%, is perfect"),
    "NMI": f"{SCORES['NMI']}, or in percent from 0 to 100",
}


class Glossary:
    def __init__(self, methods: dict[str, str]) -> None:
        self._unexplained = SCORES | methods

    def first_met(self, *texts: str) -> dict[str, str]:
        """The terms in these texts that no earlier call has met, in their order there."""
        words = dict.fromkeys(re.findall(r"[\w-]+", " ".join(texts)))
        terms = (word if word in self._unexplained else word.capitalize() for word in words)
        return {term: self._unexplained.pop(term) for term in terms if term in self._unexplained}
