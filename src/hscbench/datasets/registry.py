"""Every named collection. A new one is one file and one entry here."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Origin:
    """How a collection comes by its images. Functions are named as package.module:name."""

    fetch: str  # takes a `Supply`, and returns a `Source`
    # Takes the source's root, and returns labelled `File`s in row order. None reads class folders.
    listing: str | None = None
    features: tuple[str, ...] = ()  # of its leaderboard, where the usual ones do not suit it
    sizes: dict[str, int] = field(default_factory=dict)  # by split, if known; jobs are cut by it
    signs: tuple[str, ...] = ()  # globs of what shows that it lies in data_dir itself
    shard_size: int = 500  # images that one job describes
    further_features: tuple[str, ...] = ()  # beside the usual ones
    reserved: bool = False  # a user's own collection may not have its name
    study: str = "leaderboard"  # the default target, if it is a run's only collection
    targets: dict[str, tuple[str, ...]] = field(default_factory=dict)  # its own, with their studies
    copy_setting: str | None = None  # the settings that name a local copy, and its addresses
    urls_setting: str | None = None
    # results/reference is of this collection, so it can do without photos. It is the default.
    has_reference: bool = False


def _packed(fetch: str, train: int, test: int, *signs: str) -> Origin:
    return Origin(
        f"hscbench.datasets.{fetch}",
        "hscbench.datasets.packs:listing",
        ("pixels", "hog", "patches"),
        {"train": train, "test": test, "all": train + test},
        signs,
        shard_size=5000,  # such images take less time to read than a job does to start
    )


# They may be drawings or digits, which the usual features do not suit.
OWN_IMAGES = Origin("hscbench.datasets.sources:fetch_own", further_features=("combined",))
EMBEDDING = "embedding"  # the one feature of a collection that has no images
OWN_EMBEDDINGS = Origin(
    "hscbench.datasets.embeddings:fetch", "hscbench.datasets.embeddings:listing", (EMBEDDING,)
)
EMBEDDING_SUFFIXES = (".npz", ".npy", ".safetensors", ".parquet")
_CIFAR_100 = ("cifar-100-python", "cifar-100-binary.tar.gz", "cifar-100-python.tar.gz", "cifar100")

COLLECTIONS = {
    "wang": Origin(
        "hscbench.datasets.wang:fetch",
        "hscbench.datasets.wang:listing",
        sizes={"all": 1000},
        signs=("999.jpg",),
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
        "hscbench.datasets.demo:fetch",
        sizes={"all": 150},
        reserved=True,
        study="paper",
        targets={"demo": ("paper",)},
    ),
    "mnist": _packed("mnist:mnist", 60_000, 10_000, "t10k-images*", "mnist.npz"),
    "fashion_mnist": _packed("mnist:fashion_mnist", 60_000, 10_000, "t10k-images*"),
    "cifar10": _packed("cifar:cifar10", 50_000, 10_000, "cifar-10-batches-py", "cifar-10-*.tar.gz"),
    "cifar20": _packed("cifar:cifar20", 50_000, 10_000, *_CIFAR_100),
    "cifar100": _packed("cifar:cifar100", 50_000, 10_000, *_CIFAR_100),
    "stl10": _packed("stl10:stl10", 5_000, 8_000, "stl10_binary*", "test_X.bin"),
}
REFERENCE_COLLECTION = next(name for name, each in COLLECTIONS.items() if each.has_reference)
