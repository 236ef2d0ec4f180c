"""A feature as the jobs that compute it are told of it."""

from dataclasses import dataclass, field
from typing import Any, Literal

# What a feature's function takes: one H×W×3 uint8 image, for a vector; or, as a transformer, all
# the images without their names, or the matrices of other features. A table of the user's, and the
# rows of a collection of embeddings, have no function.
type Takes = Literal["image", "collection", "parts", "table", "rows"]


@dataclass(frozen=True)
class Extractor:
    name: str
    function: str  # or the table's path
    takes: Takes = "image"
    parts: tuple[str, ...] = ()
    parameters: dict[str, Any] = field(default_factory=dict)
    state: str = ""  # changes with its code, its local weights or its table
