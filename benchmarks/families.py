"""Every family of transformers that takes an image, as a feature, with random weights.

    python benchmarks/families.py [CLASS ...]

Each is saved and loaded as a user's would be, and its vector compared with what its class gives.
"""

import sys
from collections import Counter
from tempfile import TemporaryDirectory

import numpy as np
import torch
import transformers
from PIL import Image
from skimage import data
from transformers.models.auto import modeling_auto as auto
from transformers.models.auto.image_processing_auto import IMAGE_PROCESSOR_MAPPING_NAMES

from hscbench import InputError
from hscbench.features.models.network import load_network

IMAGE, MOST_WEIGHTS = data.coffee()[:200, :200], 130e6
SMALLER = {"num_hidden_layers": 1, "decoder_num_hidden_layers": 1, "encoder_layers": 1}
MAPPINGS = (
    auto.MODEL_FOR_IMAGE_MAPPING_NAMES,
    auto.MODEL_FOR_IMAGE_CLASSIFICATION_MAPPING_NAMES,
    auto.MODEL_FOR_ZERO_SHOT_IMAGE_CLASSIFICATION_MAPPING_NAMES,
    auto.MODEL_FOR_MASKED_IMAGE_MODELING_MAPPING_NAMES,
)


def shrink(config):
    for key, value in SMALLER.items():
        if isinstance(vars(config).get(key), int):
            setattr(config, key, value)
    for name in ("text_config", "vision_config"):
        if part := getattr(config, name, None):
            shrink(part)
    return config


def save(kind, folder):
    with torch.device("meta"):
        if kind(config := shrink(kind.config_class())).num_parameters() > MOST_WEIGHTS:
            raise ValueError("too large")
    if hasattr(config, "out_indices") and "num_hidden_layers" in vars(config):
        config = kind.config_class(num_hidden_layers=1)
    (module := kind(config).eval()).save_pretrained(folder)
    names = IMAGE_PROCESSOR_MAPPING_NAMES.get(config.model_type) or {"": "ViTImageProcessor"}
    processor = getattr(transformers, names.get("pil") or next(iter(names.values())))()
    side = getattr(getattr(config, "vision_config", config), "image_size", None)
    if isinstance(side, int):
        processor = transformers.ViTImageProcessorPil(size={"height": side, "width": side})
    processor.save_pretrained(folder)
    return module, processor(Image.fromarray(IMAGE), return_tensors="pt")


@torch.inference_mode()
def own_vector(module, inputs):
    """What its head reads, or its image features, or its pooled output; else None."""
    if "ForImageClassification" in type(module).__name__:
        read = []
        for layer in module.modules():
            if isinstance(layer, torch.nn.Linear) and layer.out_features == 2:
                layer.register_forward_pre_hook(lambda _, given: read.append(given[0].flatten()))
        module(**inputs)
        return sum(read) / len(read)
    output = getattr(module, "get_image_features", module)(**inputs)
    return next((output[n] for n in ("image_embeds", "pooler_output") if n in output), None)


def verdict(name):
    with TemporaryDirectory() as folder:
        try:
            module, inputs = save(getattr(transformers, name), folder)
        except Exception as error:
            return "not built", str(error).strip().partition("\n")[0][:80]
        try:
            network = load_network(folder)
        except InputError as error:
            return "refused", str(error)
        ours = network.run([network.prepare(IMAGE)])[0]
    try:
        own = own_vector(module, inputs).numpy().ravel()
    except Exception:
        return "pooled by us", f"{len(ours)} values of {network.output}"
    is_same = own.shape == ours.shape and np.allclose(own, ours, 1e-3, 1e-3 * abs(own).max())
    return "its own vector" if is_same else "ANOTHER VECTOR", ""


names = {n for m in MAPPINGS for v in m.values() for n in ([v] if isinstance(v, str) else v)}
names |= {name for name in dir(transformers) if name.endswith("VisionModelWithProjection")}
counts = Counter()
for name in sys.argv[1:] or sorted(names):
    outcome, detail = verdict(name)
    counts[outcome] += 1
    print(f"{name}: {outcome}. {detail}", flush=True)
print(dict(counts))
