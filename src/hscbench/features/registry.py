"""Every built-in feature. A new one is one file and one entry here."""

from dataclasses import dataclass, field, replace
from typing import Any

from hscbench.features.extractor import Takes
from hscbench.support.extras import require_extra


@dataclass(frozen=True)
class Feature:
    function: str  # as package.module:name
    about: str
    takes: Takes = "image"
    parts: tuple[str, ...] = ()
    parameters: dict[str, Any] = field(default_factory=dict)
    metric: str = "l1"
    signed: bool = False  # it has negative values, so histogram distances make no sense
    pretrained: bool = False
    by_default: bool = True  # it is in a leaderboard that names no features
    extra: str | None = None  # the optional dependencies that it needs, and its file in envs/
    imports: tuple[str, ...] = ()  # the packages that show the extra to be installed
    # In L1. A float32 kernel may round a pixel into the next bin on another processor.
    tolerance: float = 0
    built_in: bool = True

    def require_extra(self) -> None:
        require_extra("a chosen feature", self.extra, self.imports)


# What all pretrained models share. Its parameter `model` names one.
MODEL = Feature(
    "hscbench.features.models.embedding:embed",
    "your own model",
    metric="cosine",
    signed=True,
    pretrained=True,
    extra="dinov2",
    imports=("torch", "torchvision", "transformers"),
)

# Its function is their file.
GIVEN = Feature("", "the vectors that you gave", "rows", metric="cosine", pretrained=True)

FEATURES = {
    "ehd": Feature(
        "hscbench.features.ehd:ehd", "the MPEG-7 histogram of edges by direction and place"
    ),
    "ehd80": Feature(
        "hscbench.features.ehd:ehd80", "ehd's 80 local bins, not quantised", by_default=False
    ),
    "invariant": Feature(
        "hscbench.features.invariant:invariant",
        "a histogram of local colour that rotation does not change",
        tolerance=0.001,
    ),
    "relational": Feature(
        "hscbench.features.relational:relational",
        "a histogram of local changes in brightness, whatever the rotation",
        tolerance=0.002,
    ),
    "tamura": Feature(
        "hscbench.features.tamura:tamura",
        "Tamura's histogram of coarseness, contrast and direction",
        tolerance=0.02,
    ),
    "color": Feature("hscbench.features.color:color", "the histogram of RGB colours"),
    "lbp": Feature(
        "hscbench.features.lbp:lbp", "histograms of fine texture, by local binary patterns"
    ),
    "fused": Feature(
        "hscbench.features.fused:Fused",
        "the hand-made descriptors, combined without labels",
        takes="parts",
        parts=("ehd", "invariant", "relational", "tamura", "color", "lbp"),
        signed=True,
    ),
    "pixels": Feature(
        "hscbench.features.pixels:Pixels",
        "the pixels, at up to 32×32",
        takes="collection",
        metric="euclidean",
        by_default=False,
    ),
    "hog": Feature(
        "hscbench.features.hog:hog",
        "histograms of oriented gradients",
        metric="euclidean",
        by_default=False,
    ),
    "patches": Feature(
        "hscbench.features.patches:Patches",
        "where an image holds small patterns, which are learnt from the collection",
        takes="collection",
        metric="euclidean",
        signed=True,
        by_default=False,
    ),
    "combined": Feature(
        "hscbench.features.fused:Combined",
        "fused and patches together, for any kind of image",
        takes="parts",
        parts=("ehd", "invariant", "relational", "tamura", "color", "lbp", "patches"),
        metric="euclidean",
        signed=True,
        by_default=False,
    ),
    "dinov2": replace(
        MODEL,
        function="hscbench.features.dinov2:dinov2",
        about="DINOv2-small, pretrained (the dinov2 extra)",
    ),
    "resnet50": replace(
        MODEL,
        about="ResNet-50, pretrained on ImageNet (the dinov2 extra)",
        parameters={
            "model": "microsoft/resnet-50",
            "revision": "34c2154c194f829b11125337b98c8f5f9965ff19",
        },
        by_default=False,
    ),
}
