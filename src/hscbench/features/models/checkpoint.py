"""Loads a checkpoint of transformers or timm into the class that each of its weights fits."""

import math
from importlib import import_module
from pathlib import Path
from typing import Any

from hscbench.errors import InputError, some
from hscbench.support.extras import require_extra
from hscbench.support.plugins import parameters_of

TIMM = "timm_wrapper"  # the model type that transformers gives to all of timm's


def reason_of(error: Exception) -> str:
    """A library's message, up to the end of its first paragraph."""
    return " ".join(str(error).strip().partition("\n\n")[0].split()).removesuffix(".") + "."


def _classes(config: Any) -> list[Any]:
    """The one that it was saved from. If that was the user's own, those of its family."""
    import transformers

    if config.model_type == TIMM:
        require_extra("this model", "timm", ["timm"])
        head = "ForImageClassification" if config.num_labels else "Model"
        return [getattr(transformers, f"TimmWrapper{head}")]
    if saved := getattr(transformers, (config.architectures or [""])[0], None):
        return [saved]
    family = import_module(type(config).__module__.rpartition(".")[0])
    names = [name for name in family.__all__ if "PreTrained" not in name and name[0].isupper()]
    found = (getattr(family, name) for name in sorted(names, key=len) if "Process" not in name)
    return [each for each in found if getattr(each, "config_class", None) is type(config)]


def _fitted(place: str, model: str, config: Any, **options: Any) -> Any:
    """transformers would fill missing weights with random numbers, and drop unused ones."""
    import torch

    misfits = [(math.inf, "is of no class that transformers has")]
    options |= {"config": config, "output_loading_info": True, "dtype": torch.float32}
    for kind in _classes(config):
        module, report = kind.from_pretrained(place, **options)
        if "add_pooling_layer" in parameters_of(kind.__init__) and any(
            "pooler" in key for key in report["missing_keys"]
        ):
            module, report = kind.from_pretrained(place, add_pooling_layer=False, **options)
        missing, unused = (sorted(report[key]) for key in ("missing_keys", "unexpected_keys"))
        if not missing and not unused:
            return module
        lacks = f"does not hold the weights {some(missing, 3)}"
        holds = f"holds weights that {kind.__name__} would not use: {some(unused, 3)}"
        misfits.append((len(missing + unused), lacks if missing else holds))
    raise InputError(f"The model {model} {min(misfits)[1]}.")


def _from(place: str, model: str, **options: Any) -> tuple[Any, Any]:
    import transformers

    options["trust_remote_code"] = False
    config = transformers.AutoConfig.from_pretrained(place, **options)
    if hasattr(config, "mask_ratio"):  # a masked autoencoder would hide patches at random
        config.mask_ratio = 0.0
    # Pillow's resampling is what most recipes were made with, whatever else is installed.
    processor = transformers.AutoImageProcessor.from_pretrained(place, backend="pil", **options)
    return _fitted(place, model, config, **options), processor


def load_checkpoint(model: str, revision: str | None) -> tuple[Any, Any]:
    """The network and its image processor. What is in the hub's cache is used without asking."""
    require_extra("a pretrained model", "dinov2", ("torch", "torchvision", "transformers"))
    import transformers
    from huggingface_hub import hf_hub_download

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    is_local = (folder := Path(model).expanduser()).is_dir()
    if is_local and revision:
        raise InputError(f"revision would have no effect: {model} is a folder.")
    try:
        if is_local:
            return _from(str(folder), model)
        try:
            cached = hf_hub_download(model, "config.json", revision=revision, local_files_only=True)
            return _from(str(Path(cached).parent), model)
        except OSError:
            return _from(model, model, revision=revision)
    except InputError:
        raise
    except Exception as error:  # the hub, its HTTP client and safetensors each have their own
        raise InputError(
            f"Cannot load the model {model} and its preprocessing from a folder, the cache or the "
            f"Hugging Face Hub: {reason_of(error)}"
        ) from error
