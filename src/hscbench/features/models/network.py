"""Any image model as a function from an image to a vector."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from hscbench.errors import InputError
from hscbench.features._rgb import checked_rgb
from hscbench.features.models.checkpoint import TIMM, load_checkpoint, reason_of
from hscbench.support.plugins import parameters_of

type Inputs = dict[str, Any]  # what the model's processor makes of one image


@dataclass(frozen=True)
class Network:
    module: Any
    processor: Any
    forward: Callable[..., Any]  # the module, or the part of it that gives the vector
    output: str  # the one that holds it

    def prepare(self, image: np.ndarray) -> Inputs:
        picture, options = Image.fromarray(checked_rgb(image)), {}
        config = getattr(self.module.config, "vision_config", self.module.config)
        if getattr(config, "num_channels", 3) == 1:
            picture, options = picture.convert("L"), {"do_convert_rgb": False}
        return dict(self.processor(images=picture, return_tensors="pt", **options))

    def outputs(self, batch: Sequence[Inputs]) -> Any:
        import torch

        module, taken = self.module, parameters_of(getattr(self.forward, "forward", self.forward))
        inputs = {
            name: torch.cat([each[name] for each in batch])
            for name in batch[0]
            if name in taken or name == "pixel_values"
        }
        side = getattr(module.config, "patch_size", None)
        if "noise" in taken and isinstance(side, int):  # else it shuffles the patches at random
            patches = inputs["pixel_values"][0, 0].numel() // side**2
            inputs["noise"] = torch.arange(float(patches)).expand(len(batch), -1)
        with torch.inference_mode():
            return self.forward(**{name: each.to(module.device) for name, each in inputs.items()})

    def run(self, batch: Sequence[Inputs]) -> np.ndarray:
        """A row for each image. Their inputs must have one shape."""
        values = self.outputs(batch)[self.output]
        if values.ndim == 3:  # a row for each token
            values = values[:, 0] if _lacks_its_pooler(self.forward) else values.mean(1)
        return (values.mean((2, 3)) if values.ndim == 4 else values).cpu().numpy()


def _lacks_its_pooler(part: Any) -> bool:
    """And that would have read the class token."""
    has_none = getattr(part, "pooler", True) is None
    has_none = has_none and not getattr(part.config, "use_mean_pooling", False)
    return has_none and any("cls_token" in name for name, _ in part.named_parameters())


def _remove_head(classifier: Any) -> None:
    from torch import nn

    if classifier.config.model_type == TIMM:
        classifier.timm_model.reset_classifier(0)
        return
    body = {*classifier.base_model.modules()} if classifier.base_model is not classifier else set()
    layers = {
        name: layer
        for name, layer in classifier.named_modules()
        if isinstance(layer, nn.Linear) and layer.out_features == classifier.config.num_labels
    }
    for name in [name for name, layer in layers.items() if layer not in body] or [*layers][-1:]:
        classifier.set_submodule(name, nn.Identity())


def _ways(module: Any) -> list[tuple[Callable[..., Any], str]]:
    """The parts and outputs that may give the vector, in order of preference."""
    if "ForImageClassification" in type(module).__name__:
        _remove_head(module)
        return [(module, "logits"), (module, "last_hidden_state")]
    parts = [module.get_image_features] if hasattr(module, "get_image_features") else []
    parts += dict.fromkeys([module, module.base_model, module.get_encoder()])
    names = ("image_embeds", "pooler_output", "last_hidden_state")
    return [(part, name) for part in parts for name in names]


def has_gpu() -> bool:
    import torch

    return torch.cuda.is_available()


def load_network(model: str, revision: str | None = None, on_cpu: bool = False) -> Network:
    """`model` is a folder, or a name on the Hugging Face Hub. No code of the model's is run."""
    module, processor = load_checkpoint(model, revision)
    module.eval().requires_grad_(False)
    if not on_cpu and has_gpu():
        import torch

        torch.backends.cudnn.allow_tf32 = False  # else convolutions keep 10 bits of float32's 23
        module.to("cuda")
    trial, reasons = np.random.default_rng(0).integers(256, size=(64, 64, 3), dtype=np.uint8), []
    for forward, output in _ways(module):
        network = Network(module, processor, forward, output)
        try:
            first, again = (network.run([network.prepare(trial)]) for _ in range(2))
        except Exception as error:  # each family fails in its own way
            reasons += [] if isinstance(error, KeyError) else [reason_of(error)]
            continue
        if first.ndim == 2 and len(first) == 1 and np.allclose(first, again, atol=1e-5):
            return network
    reason = reasons[0] if reasons else "No output of it is one fixed vector."
    raise InputError(
        f"The model {model}, a {type(module).__name__}, gives no vector for an image. {reason}"
    )
