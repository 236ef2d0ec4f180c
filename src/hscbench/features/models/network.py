"""An image model of transformers or timm, with the preprocessing that was published with it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from hscbench.errors import InputError, some
from hscbench.features._rgb import checked_rgb
from hscbench.support.extras import require_extra

_TIMM = "timm_wrapper"  # the model type that transformers gives to all of timm's


@dataclass(frozen=True)
class Network:
    module: Any
    processor: Any

    def prepare(self, image: np.ndarray) -> np.ndarray:
        """The network's input, as a batch of one."""
        prepared = self.processor(images=Image.fromarray(checked_rgb(image)), return_tensors="pt")
        return prepared["pixel_values"].numpy()

    def run(self, pixels: np.ndarray) -> np.ndarray:
        """For each image, what the network's head would get, or else its pooled output."""
        import torch

        forward = getattr(self.module, "get_image_features", self.module)
        with torch.inference_mode():
            inputs = {"pixel_values": torch.from_numpy(pixels)}
            if hasattr(self.module.config, "mask_ratio"):  # else it shuffles the patches at random
                patches = pixels[0, 0].size // self.module.config.patch_size**2
                inputs["noise"] = torch.arange(float(patches)).expand(len(pixels), -1)
            output = forward(**{name: each.to(self.module.device) for name, each in inputs.items()})
        for name in ("image_embeds", "pooler_output", "logits"):  # a head is removed on loading
            if output.get(name) is not None:
                return output[name].flatten(1).cpu().numpy()
        states = output["last_hidden_state"]  # a map of channels, or a row for each token
        return states.mean((2, 3) if states.ndim == 4 else 1).cpu().numpy()


def _cached_first(load: Callable[..., Any], model: str, **options: Any) -> Any:
    """What has been downloaded is used without asking the hub."""
    try:
        return load(model, local_files_only=True, **options)
    except OSError:
        return load(model, **options)


def _architecture(config: Any) -> Any:
    """The class that the checkpoint was saved from, so that each weight has its place."""
    import transformers

    if config.model_type == _TIMM:
        require_extra("this model", "timm", ["timm"])
        has_head = config.num_labels > 0
        names = ["TimmWrapperForImageClassification" if has_head else "TimmWrapperModel"]
    else:
        names = config.architectures or ["AutoModel"]
    return getattr(transformers, names[0])


def _without_head(module: Any) -> Any:
    from torch import nn

    if module.config.model_type == _TIMM:
        module.timm_model.reset_classifier(0)
    elif "ForImageClassification" in type(module).__name__:
        body = {*module.base_model.modules()} if module.base_model is not module else set()
        for name, layer in list(module.named_modules()):
            is_head = (
                isinstance(layer, nn.Linear) and layer.out_features == module.config.num_labels
            )
            if is_head and layer not in body:
                module.set_submodule(name, nn.Identity())
    elif not hasattr(module, "get_image_features"):
        return module.base_model
    return module


def load_network(model: str, revision: str | None = None) -> Network:
    """`model` is a folder, or a name on the Hugging Face Hub. No code of the model's is run."""
    require_extra("a pretrained model", "dinov2", ("torch", "transformers"))
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    place = str(folder) if (folder := Path(model).expanduser()).is_dir() else model
    options = {"revision": revision, "trust_remote_code": False}
    try:
        config = _cached_first(transformers.AutoConfig.from_pretrained, place, **options)
        if hasattr(config, "mask_ratio"):  # a masked autoencoder would hide patches at random
            config.mask_ratio = 0.0
        load = _architecture(config).from_pretrained
        module, report = _cached_first(
            load, place, config=config, output_loading_info=True, dtype=torch.float32, **options
        )
        # Pillow's resampling is what the recipes were made with, whatever else is installed.
        load = transformers.AutoImageProcessor.from_pretrained
        processor = _cached_first(load, place, backend="pil", **options)
    except InputError:
        raise
    except Exception as error:  # the hub, its HTTP client and safetensors each have their own
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"Cannot load the model {model} and its preprocessing from a folder, the cache or the "
            f"Hugging Face Hub: {reason}"
        ) from error
    if missing := sorted(report["missing_keys"]):  # transformers fills them with random numbers
        raise InputError(f"The model {model} does not hold the weights {some(missing, 3)}.")
    if unused := sorted(report["unexpected_keys"]):
        raise InputError(
            f"The model {model} holds weights that {type(module).__name__} would not use: "
            f"{some(unused, 3)}."
        )
    device = "cuda" if torch.cuda.is_available() else "cpu"
    return Network(_without_head(module).to(device).eval().requires_grad_(False), processor)
