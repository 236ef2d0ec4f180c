"""DINOv2 with most of its products in 8-bit integers, for ONNX Runtime.

Rounded as it stands, the network strays too far, since a few channels and tokens are much larger
than the rest. So the residual stream is turned by a random rotation, which spreads those channels
and changes no result (QuaRot: Ashkboos et al., NeurIPS 2024); each token gets its own scale after
GELU; and the weights are rounded to suit what they meet in a few of scikit-image's photos (GPTQ:
Frantar et al., ICLR 2023).
"""

import hashlib
from collections.abc import Callable, Sequence
from importlib.resources import as_file, files
from typing import Any

import numpy as np

from hscbench.datasets.images.reader import read_image
from hscbench.features.models._onnx_graph import (
    INPUT,
    RUNTIME,
    OnnxBuilder,
    session_of,
)
from hscbench.features.models.network import Inputs, Network
from hscbench.support.fingerprint import digest, module_digest
from hscbench.support.parallel import one_blas_thread
from hscbench.support.storage import cache_folder, write_cached

_PHOTOS = ("astronaut.png", "coffee.png", "chelsea.png", "rocket.jpg", "camera.png", "coins.png")
_SMALL_SIDE = 40  # enlarged, such images are smooth, like those of many standard collections
_CLASS_TOKEN_COPIES = 16  # it is the result, so its errors count for more than a patch's


def _array(tensor: Any) -> np.ndarray:
    return tensor.detach().numpy()


def _rotation(size: int) -> np.ndarray:
    """It keeps the direction of all ones, so that it commutes with a plain layer norm."""
    random = np.random.default_rng(0)
    before, after = (
        np.linalg.qr(np.hstack([np.ones((size, 1)), random.normal(size=(size, size - 1))]))[0]
        for _ in range(2)
    )
    return (before @ after.T).astype(np.float32)


def _sample_pixels(network: Network) -> Any:
    import torch

    photos = []
    for name in _PHOTOS:
        with as_file(files("skimage") / "data" / name) as path:
            photos += [read_image(path), read_image(path, _SMALL_SIDE)]
    return torch.cat([network.prepare(photo)["pixel_values"] for photo in photos])


def _inputs_met(module: Any, pixels: Any) -> dict[Any, np.ndarray]:
    """For each linear layer and each norm, the tokens that reach it."""
    from torch.nn import LayerNorm, Linear

    met: dict[Any, np.ndarray] = {}

    def note(layer: Any, inputs: Any) -> None:
        tokens = _array(inputs[0])
        met[layer] = np.vstack([*tokens, *[tokens[:, 0]] * _CLASS_TOKEN_COPIES])

    watched = (each for each in module.modules() if isinstance(each, Linear | LayerNorm))
    hooks = [each.register_forward_pre_hook(note) for each in watched]
    module(pixels)
    for hook in hooks:
        hook.remove()
    return met


class _Translation(OnnxBuilder):
    def __init__(self, module: Any, pixels: Any) -> None:
        super().__init__()
        self.module, self.met = module, _inputs_met(module, pixels)
        self.turn = _rotation(module.config.hidden_size)
        self.of_a_blank = _array(module.embeddings(0 * pixels[:1])) @ self.turn

    def _normalised(self, x: str) -> str:
        epsilon = self.module.config.layer_norm_eps
        return self.op("LayerNormalization", x, np.ones(len(self.turn)), epsilon=epsilon)

    def _reading(self, x: str, norm: Any, linear: Any, rounded: bool) -> str:
        weight, met = _array(linear.weight).T, self.met[norm]
        bias = _array(norm.bias) @ weight + _array(linear.bias)
        samples = (met - met.mean(axis=1, keepdims=True)) / met.std(axis=1, keepdims=True)
        weight = self.turn.T @ (_array(norm.weight)[:, None] * weight)
        return self.affine(x, weight, bias, samples @ self.turn if rounded else None)

    def _written(self, linear: Any, layer_scale: Any) -> tuple[np.ndarray, np.ndarray]:
        scaled = _array(layer_scale.lambda1)[:, None] * self.turn
        return _array(linear.weight).T @ scaled, _array(linear.bias) @ scaled

    def _attention(self, x: str, layer: Any, linears: list[Any], first: bool, last: bool) -> str:
        query, key, value, merge = linears
        keys = queries = self._normalised(x)
        if last:  # only the class token is read afterwards, and one token is cheap in floats
            x, queries = (self.op("Slice", each, [0], [1], [1]) for each in (x, queries))
        attended = self.op(
            "MultiHeadAttention",
            self._reading(queries, layer.norm1, query, not last),
            self._reading(keys, layer.norm1, key, True),
            self._reading(keys, layer.norm1, value, not first),
            num_heads=self.module.config.num_attention_heads,
            domain=RUNTIME,
        )
        samples = None if first or last else self.met[merge]
        merged = self.affine(attended, *self._written(merge, layer.layer_scale1), samples)
        return self.op("Add", x, merged)

    def _perceptron(self, x: str, layer: Any, linears: list[Any], first: bool, last: bool) -> str:
        widen, narrow = linears
        wide = self._reading(self._normalised(x), layer.norm2, widen, not last)
        wide, met = self.op("Gelu", wide, domain=RUNTIME), self.met[narrow]
        # GELU is never under −0.17, so this bounds a token's values on both sides.
        largest = self.op("Max", self.op("ReduceMax", wide, axes=[-1]), 1.0)
        samples = None if first or last else met / met.max(axis=1, keepdims=True).clip(1)
        weight, bias = self._written(narrow, layer.layer_scale2)
        scaled = self.op("Mul", wide, self.op("Reciprocal", largest))
        narrowed = self.op("Mul", self.affine(scaled, weight, 0 * bias, samples), largest)
        return self.op("Add", x, self.op("Add", narrowed, bias))

    def whole(self) -> bytes:
        from torch.nn import Linear

        projection = _array(self.module.embeddings.patch_embeddings.projection.weight)
        x = self.op("MatMul", INPUT, projection.reshape(len(self.turn), -1).T @ self.turn)
        x = self.op("Add", self.op("Pad", x, [0, 1, 0, 0, 0, 0]), self.of_a_blank)
        layers, norm = self.module.encoder.layer, self.module.layernorm
        for layer in layers:
            linears = [each for each in layer.modules() if isinstance(each, Linear)]
            # The first block must tell apart patches that are nearly flat, which rounding spoils.
            first, last = layer is layers[0], layer is layers[-1]
            x = self._attention(x, layer, linears[:4], first, last)
            x = self._perceptron(x, layer, linears[4:], first, last)
        x = self.op("MatMul", x, self.turn.T)
        scale, bias = _array(norm.weight), _array(norm.bias)
        return self.serialised(self.op("LayerNormalization", x, scale, bias, epsilon=norm.eps))


def suits(network: Network) -> bool:
    config = network.module.config
    plain = type(network.module).__name__ == "Dinov2Model" and config.qkv_bias
    return plain and config.hidden_act == "gelu" and not config.use_swiglu_ffn


def int8_form(network: Network) -> Callable[[Sequence[Inputs]], np.ndarray]:
    """In place of `network.run`, for one image at a time. The graph is kept in the cache."""
    module, pixels, content = network.module, _sample_pixels(network), hashlib.sha256()
    for tensor in (pixels, *module.parameters()):
        content.update(_array(tensor).tobytes())
    heads, patch = module.config.num_attention_heads, module.config.patch_size
    key = digest(content.hexdigest(), heads, module_digest(__name__))
    if (file := cache_folder() / "networks" / f"{key}.onnx").exists():
        graph = file.read_bytes()
    else:
        with one_blas_thread():
            write_cached(file, graph := _Translation(module, pixels).whole())
    session = session_of(graph)
    down, across = (side // patch for side in pixels.shape[2:])

    def run(batch: Sequence[Inputs]) -> np.ndarray:
        pixels = _array(batch[0]["pixel_values"])
        grid = pixels[0, :, : down * patch, : across * patch].reshape(3, down, patch, across, patch)
        patches = grid.transpose(1, 3, 0, 2, 4).reshape(1, down * across, -1)
        return session.run(None, {INPUT: patches})[0][0]

    return run
