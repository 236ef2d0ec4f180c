"""DINOv2, a pretrained vision transformer."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from hscbench.errors import InputError, check_whole
from hscbench.features.models._dinov2_int8 import int8_form, suits
from hscbench.features.models.embedding import Run, unit_vectors
from hscbench.features.models.network import Network, has_gpu, load_network
from hscbench.support.extras import require_extra

MODEL = "facebook/dinov2-small"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"


def dinov2(
    image: NDArray[np.uint8],
    model: str = MODEL,
    revision: str = REVISION,
    precision: str | None = None,
    side: int | None = None,
) -> NDArray[np.float32]:
    """The pooled output for the image as the model's recipe prepares it, scaled to length 1.

    `model` is a name on the Hugging Face Hub, taken at `revision`, or a local folder. `precision`
    is "int8" or "float32"; None means int8 for the default model where there is no GPU. A `side`
    under the recipe's 224 shows the network the same crop in fewer patches, which is quicker.
    """
    return dinov2_batch([image], model, revision, precision, side)[0]


def dinov2_batch(
    images: Sequence[NDArray[np.uint8]],
    model: str = MODEL,
    revision: str = REVISION,
    precision: str | None = None,
    side: int | None = None,
) -> NDArray[np.float32]:
    """`dinov2` of each image, as the rows of a matrix."""
    if precision not in (None, "int8", "float32"):
        raise InputError(f"precision must be int8 or float32, not {precision!r}.")
    if side is not None:
        check_whole("side", side, 28)
    precision = _precision(str(model), revision, precision)
    return unit_vectors(images, partial(_load, str(model), revision, precision, side))


def _precision(
    model: str = MODEL, revision: str = REVISION, precision: str | None = None, **_: object
) -> str:
    """The one that it has on this machine."""
    require_extra("a pretrained model", "dinov2", ("torch", "transformers"))
    is_default = (model, revision) == (MODEL, REVISION)
    return precision or ("int8" if is_default and not has_gpu() else "float32")


def _sample_of_input(image: NDArray[np.uint8]) -> np.ndarray:
    """All that can be seen without the model. The revision fixes its weights and its recipe."""
    return image.ravel()[::499] / 25_500


dinov2.batch = dinov2_batch  # type: ignore[attr-defined]
dinov2.precision = _precision  # type: ignore[attr-defined]
dinov2.probe = _sample_of_input  # type: ignore[attr-defined]


@cache
def _load(model: str, revision: str, precision: str, side: int | None) -> tuple[Network, Run]:
    is_unpinned = revision == REVISION and model != MODEL
    network = load_network(model, None if is_unpinned else revision, on_cpu=precision == "int8")
    if side:
        size, crop = network.processor.size, network.processor.crop_size
        size.shortest_edge = round(size.shortest_edge * side / crop.height)
        crop.height = crop.width = side
    if precision == "float32":
        return network, network.run
    if not suits(network):
        raise InputError(f"{model} has no int8 form; set precision: float32")
    require_extra("int8 precision", "dinov2", ("onnx", "onnxruntime"))
    return network, int8_form(network)
