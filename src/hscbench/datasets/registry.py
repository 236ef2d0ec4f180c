"""Every named collection. A new one is one file and one entry here."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Origin:
    """How a collection comes by its images. Functions are named as package.module:name."""

    fetch: str  # takes a `Supply`, and returns a `Source`
    # Takes the source's root, and returns labelled `File`s in row order. None reads class folders.
    listing: str | None = None
    features: tuple[str, ...] = ()  # of its leaderboard, where the usual ones do not suit it
    reserved: bool = False  # a user's own collection may not have its name
    study: str = "leaderboard"  # the default target, if it is a run's only collection
    targets: dict[str, tuple[str, ...]] = field(default_factory=dict)  # its own, with their studies
    copy_setting: str | None = None  # the settings that name a local copy, and its addresses
    urls_setting: str | None = None
    # results/reference is of this collection, so it can do without photos. It is the default.
    has_reference: bool = False


def _packed(fetch: str) -> Origin:
    return Origin(
        f"hscbench.datasets.{fetch}",
        "hscbench.datasets.packs:listing",
        ("pixels", "hog", "patches"),
    )


OWN_IMAGES = Origin("hscbench.datasets.sources:fetch_own")

COLLECTIONS = {
    "wang": Origin(
        "hscbench.datasets.wang:fetch",
        "hscbench.datasets.wang:listing",
        reserved=True,
        study="paper",
        targets={
            "verify": ("paper",),
            "reference": ("paper", "leaderboard", "sensitivity", "sigma"),
        },
        copy_setting="wang",
        urls_setting="wang_urls",
        has_reference=True,
    ),
    "demo": Origin(
        "hscbench.datasets.demo:fetch", reserved=True, study="paper", targets={"demo": ("paper",)}
    ),
    "mnist": _packed("mnist:mnist"),
    "fashion_mnist": _packed("mnist:fashion_mnist"),
    "cifar10": _packed("cifar:cifar10"),
    "cifar100": _packed("cifar:cifar100"),
}
REFERENCE_COLLECTION = next(name for name, each in COLLECTIONS.items() if each.has_reference)
