"""Any pretrained image model as a feature."""

import threading
from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from hscbench.features.models.network import Inputs, Network, load_network
from hscbench.support.linear_algebra import unit_rows
from hscbench.support.parallel import one_torch_thread, thread_map

_ONE_BATCH_AT_A_TIME = threading.Lock()  # the model and PyTorch's thread count are shared
_loaded = cache(load_network)

type Run = Callable[[Sequence[Inputs]], np.ndarray]


def _shapes(inputs: Inputs) -> list[tuple[int, ...]]:
    return [np.shape(each) for each in inputs.values()]


def unit_vectors(
    images: Sequence[NDArray[np.uint8]], load: Callable[[], tuple[Network, Run]]
) -> NDArray[np.float32]:
    """A row of length 1 for each image. `load` gives the network, and the way to run it."""
    with _ONE_BATCH_AT_A_TIME:
        network, run = load()
        if network.module.device.type == "cpu":
            # One image to a thread, so that neither batch mates nor cores change its last digits.
            with one_torch_thread():
                parts = thread_map(lambda image: run([network.prepare(image)]), images)
        else:
            by_shape = groupby(thread_map(network.prepare, images), _shapes)
            parts = [run([*alike]) for _, alike in by_shape]
    return unit_rows(np.concatenate(parts))


def embed(image: NDArray[np.uint8], model: str, revision: str | None = None) -> NDArray[np.float32]:
    """The model's features of an image, scaled to length 1.

    `model` is a name on the Hugging Face Hub, taken at `revision`, or a local folder.
    """
    return embed_batch([image], model, revision)[0]


def embed_batch(
    images: Sequence[NDArray[np.uint8]], model: str, revision: str | None = None
) -> NDArray[np.float32]:
    """`embed` of each image, as the rows of a matrix."""
    return unit_vectors(images, lambda: (network := _loaded(str(model), revision), network.run))


embed.batch = embed_batch  # type: ignore[attr-defined]
