"""`dinov2`'s own integer graph beside an export that ONNX Runtime's tools fuse and quantise.

    python benchmarks/quantiser.py FOLDER

One image at a time on one thread, in turns; the cosines are with transformers, on 100 images.
"""

import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model

from hscbench import read_image
from hscbench.features.dinov2 import MODEL, REVISION
from hscbench.features.models._dinov2_int8 import int8_form
from hscbench.features.models._onnx_graph import session_of
from hscbench.features.models.network import load_network
from hscbench.support.linear_algebra import unit_rows

torch.set_num_threads(1)
network = load_network(MODEL, REVISION, on_cpu=True)
files = np.random.default_rng(0).permutation(sorted(Path(sys.argv[1]).rglob("*.jpg")))[:100]
inputs = [network.prepare(read_image(file)) for file in files]


def runner(file):
    session = session_of(file.read_bytes())
    name = session.get_inputs()[0].name
    return lambda batch: session.run(None, {name: batch[0]["pixel_values"].numpy()})[1]


def exports(folder):
    """With more and more of the layers left in floats, to come near our accuracy."""
    plain, fused, rounded = (folder / f"{name}.onnx" for name in ("plain", "fused", "rounded"))
    network.module.set_attn_implementation("eager")  # it exports to fewer nodes
    torch.onnx.export(network.module, (inputs[0]["pixel_values"],), plain, external_data=False)
    optimize_model(str(plain), "vit", 6, 384, opt_level=1).save_model_to_file(str(fused))
    yield "exported, in floats", runner(fused)
    graph = onnx.load(fused).graph
    shapes = {each.name: tuple(each.dims) for each in graph.initializer}
    # The quantiser turns each Gemm into a MatMul, and names it so.
    layers = {f"{n.name}_MatMul": shapes[n.input[1]] for n in graph.node if n.op_type == "Gemm"}
    narrowing = [name for name, shape in layers.items() if shape == (1536, 384)]
    for title, in_floats in {
        "every layer": [],
        "all but the first three blocks": [*layers][:18],
        "all but the first six blocks": [*layers][:36],
        "all but the first nine blocks": [*layers][:54],
        "all but those after GELU": narrowing,
        "all but those, and the first three blocks": narrowing + [*layers][:18],
    }.items():
        options = {"DefaultTensorType": onnx.TensorProto.FLOAT}
        quantize_dynamic(
            fused,
            rounded,
            ["MatMul"],
            per_channel=True,
            reduce_range=True,
            nodes_to_exclude=in_floats,
            extra_options=options,
        )
        yield f"quantize_dynamic: {title}", runner(rounded)


with TemporaryDirectory() as scratch:
    ways = {
        "transformers": network.run,
        "dinov2": int8_form(network),
        **dict(exports(Path(scratch))),
    }
vectors, seconds = {name: [] for name in ways}, {name: [] for name in ways}
for each in inputs:
    for name, way in ways.items():
        start = time.process_time()
        vectors[name].append(way([each]).ravel())
        seconds[name].append(time.process_time() - start)
print("| | ms an image | Mean cosine | Least |\n|---|--:|--:|--:|")
for name in ways:
    cosines = np.vecdot(*(unit_rows(np.array(vectors[n])) for n in (name, "transformers")))
    ms = 1000 * np.median(seconds[name])
    print(f"| {name} | {ms:.0f} | {cosines.mean():.4f} | {cosines.min():.4f} |")
