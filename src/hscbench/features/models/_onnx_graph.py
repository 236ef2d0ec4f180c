"""A graph for ONNX Runtime, written node by node. A value is its name."""

import os
from typing import Any

import numpy as np

RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
INPUT = "x"
_DAMPING = 0.05
# Without VNNI, x86 adds pairs of products in 16 bits, which hold no more than this weight allows.
# Every processor gets the same, so that a cluster's nodes give alike vectors.
_LARGEST = 64


def _rounded(weight: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """GPTQ: row by row, each making up for the errors before it on inputs like these."""
    moments = (samples.T @ samples).astype(float)
    moments += np.eye(len(moments)) * _DAMPING * moments.diagonal().mean()
    carry = np.linalg.cholesky(np.linalg.inv(moments)).astype(np.float32)
    rounded, errors = np.empty(weight.shape, np.int8), np.empty(weight.shape, np.float32)
    for row in range(len(weight)):
        wanted = weight[row] - carry[row, :row] @ errors[:row]
        rounded[row] = wanted.round().clip(-_LARGEST, _LARGEST)
        errors[row] = (wanted - rounded[row]) / carry[row, row]
    return rounded


class OnnxBuilder:
    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        from onnx.helper import make_node

        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(make_node(kind, names, [f"v{len(self._nodes)}"], **attributes))
        return self._nodes[-1].output[0]

    def _constant(self, value: Any) -> str:
        from onnx.numpy_helper import from_array

        array = np.asarray(value)
        array = array.astype(np.float32) if array.dtype.kind == "f" else array
        self._constants.append(from_array(array, f"c{len(self._constants)}"))
        return self._constants[-1].name

    def affine(
        self, x: str, weight: np.ndarray, bias: np.ndarray, samples: np.ndarray | None
    ) -> str:
        """x @ weight + bias; in integers, if there are samples of x to round the weights by."""
        if samples is None:
            return self.op("Add", self.op("MatMul", x, weight), bias)
        scale = np.abs(weight).max(axis=0) / _LARGEST + 1e-30
        rounded = _rounded(weight / scale, samples)
        return self.op("DynamicQuantizeMatMul", x, rounded, scale, "", bias, domain=RUNTIME)

    def serialised(self, result: str) -> bytes:
        from onnx import TensorProto, helper

        first, last = (
            helper.make_tensor_value_info(n, TensorProto.FLOAT, None) for n in (INPUT, result)
        )
        graph = helper.make_graph(self._nodes, "network", [first], [last], self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString()


def session_of(graph: bytes) -> Any:
    """On one thread."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # else the library reports its use to its maker
    from onnxruntime import InferenceSession, SessionOptions

    options = SessionOptions()
    options.intra_op_num_threads = 1
    return InferenceSession(graph, options, ["CPUExecutionProvider"])
