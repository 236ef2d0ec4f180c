"""DINOv2, a pretrained vision transformer. PyTorch is imported on first use only."""

import threading
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from hscbench.errors import InputError
from hscbench.features._rgb import checked_rgb
from hscbench.support.extras import require_extra
from hscbench.support.parallel import thread_map

MODEL = "facebook/dinov2-small"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"

_SIDE = 224
_IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
_IMAGENET_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)
_ONE_BATCH_AT_A_TIME = threading.Lock()  # the model and PyTorch's thread count are shared


def dinov2(
    image: NDArray[np.uint8], model: str = MODEL, revision: str = REVISION
) -> NDArray[np.float32]:
    """The pooled output for the whole image at 224×224, scaled to length 1.

    `model` is a name on the Hugging Face Hub, taken at `revision`, or a local folder.
    """
    return dinov2_batch([image], model, revision)[0]


def dinov2_batch(
    images: Sequence[NDArray[np.uint8]], model: str = MODEL, revision: str = REVISION
) -> NDArray[np.float32]:
    """`dinov2` of each image, as the rows of a matrix."""
    require_extra("DINOv2", "dinov2", ("torch", "transformers"))
    import torch

    pixels = np.stack([_normalised(image) for image in images])
    with _ONE_BATCH_AT_A_TIME:
        network = _load(str(model), revision)

        @torch.inference_mode()
        def pooled(batch: NDArray[np.float32]) -> NDArray[np.float32]:
            output = network(pixel_values=torch.from_numpy(batch).to(network.device))
            return torch.nn.functional.normalize(output.pooler_output).cpu().numpy()

        if network.device.type != "cpu":
            return pooled(pixels)
        # One image to a thread, so that neither batch mates nor cores change its last digits.
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            return np.concatenate(thread_map(pooled, pixels[:, None]))
        finally:
            torch.set_num_threads(threads)


def _sample_of_input(image: NDArray[np.uint8]) -> np.ndarray:
    return _normalised(image)[:, ::16, ::16].ravel() / 100


dinov2.batch = dinov2_batch  # type: ignore[attr-defined]
dinov2.probe = _sample_of_input  # type: ignore[attr-defined]


def _normalised(image: NDArray[np.uint8]) -> NDArray[np.float32]:
    square = Image.fromarray(checked_rgb(image)).resize((_SIDE, _SIDE), Image.Resampling.BICUBIC)
    scaled = (np.asarray(square, np.float32) / 255 - _IMAGENET_MEAN) / _IMAGENET_DEVIATION
    return scaled.transpose(2, 0, 1).astype(np.float32)


@cache
def _load(model: str, revision: str) -> Any:
    import torch
    from transformers import Dinov2Model

    load: Any = partial(
        Dinov2Model.from_pretrained,
        model,
        revision=revision,
        use_safetensors=True,
        output_loading_info=True,
    )
    try:
        try:
            network, report = load(local_files_only=True)
        except OSError:
            network, report = load()
    except Exception as error:  # the hub, its HTTP client and safetensors each have their own
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"Cannot load the model {model} from a folder, the cache or the Hugging Face Hub "
            f"(revision {revision}): {reason}"
        ) from error
    if report["missing_keys"]:  # transformers would fill them with random numbers
        raise InputError(f"The model {model} does not hold the weights of a DINOv2 network.")
    return network.to("cuda" if torch.cuda.is_available() else "cpu", torch.float32).eval()
