"""Sums over many vectors side by side, one vector to a SIMD lane.

Numba vectorises a sum only by reordering it, and keeps no array of totals in registers. Here
each lane runs its own sum in plain order, so in double precision the result is a scalar loop's on
every processor. LLVM cuts the lanes to fit whatever registers there are.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

# Four AVX-512 registers or eight of AVX2: enough separate sums to hide an addition's latency.
LANE_BYTES = 256


class Lanes:
    """Floats in lanes while a kernel is compiled: arithmetic on them emits its instructions."""

    def __init__(self, builder: ir.IRBuilder, value: ir.Value, dtype: np.dtype) -> None:
        self.builder, self.value, self.dtype = builder, value, dtype
        self.format = np.finfo(dtype)
        # Single precision only ranks neighbours, and there a fused multiply-add saves a third.
        self.flags = ["contract"] if dtype == np.float32 else []
        self.integers = ir.VectorType(ir.IntType(self.format.bits), value.type.count)

    def _new(self, value: ir.Value) -> Lanes:
        return Lanes(self.builder, self.builder.bitcast(value, self.value.type), self.dtype)

    def _operand(self, other: Lanes | float) -> ir.Value:
        return other.value if isinstance(other, Lanes) else self.value.type(float(other))

    def _bits(self) -> ir.Value:
        return self.builder.bitcast(self.value, self.integers)

    def __add__(self, other: Lanes | float) -> Lanes:
        return self._new(self.builder.fadd(self.value, self._operand(other), flags=self.flags))

    def __sub__(self, other: Lanes | float) -> Lanes:
        return self._new(self.builder.fsub(self.value, self._operand(other)))

    def __mul__(self, other: Lanes | float) -> Lanes:
        return self._new(self.builder.fmul(self.value, self._operand(other), flags=self.flags))

    def __truediv__(self, other: Lanes | float) -> Lanes:
        return self._new(self.builder.fdiv(self.value, self._operand(other)))

    def __abs__(self) -> Lanes:
        all_but_sign = self.integers(2 ** (self.format.bits - 1) - 1)
        return self._new(self.builder.and_(self._bits(), all_but_sign))

    def less_by_multiplier(self, other: Lanes) -> Lanes:
        """Exactly self − other, as other·(−1) + self, for terms that would queue at the adders."""
        builder, vector, name = self.builder, self.value.type, f"hscbench.minus_one.{self.dtype}"
        if name not in builder.module.globals:
            # The optimiser cannot assume a weak variable's value, and so keeps the product.
            variable = ir.GlobalVariable(builder.module, vector, name)
            variable.initializer, variable.linkage = vector(-1.0), "weak"
        minus_one = builder.load(builder.module.globals[name], align=1)
        multiply_add = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(vector, [vector] * 3),
            f"llvm.fmuladd.v{vector.count}f{self.format.bits}",
        )
        return self._new(builder.call(multiply_add, [other.value, minus_one, self.value]))

    def squared(self) -> Lanes:
        return self * self

    def above_zero(self) -> Lanes:
        """Zeros replaced by the least normal number, so that 0 divided by them is 0."""
        least = self._operand(float(self.format.tiny))
        larger = self.builder.fcmp_ordered(">", self.value, least)
        return self._new(self.builder.select(larger, self.value, least))

    def log(self) -> Lanes:
        """The natural logarithm, to rounding error. It is finite at 0, so 0·log 0 is 0."""
        builder, shift = self.builder, self.integers(int(self.format.nmant))
        # x = 2ᵉ·f with √½ ≤ f < √2, and log f = 2·artanh(s) with s = (f−1)/(f+1), |s| < 0.172.
        root_half = np.array(math.sqrt(0.5), self.dtype).view(f"i{self.dtype.itemsize}")
        e = builder.ashr(builder.sub(self._bits(), self.integers(int(root_half))), shift)
        f = self._new(builder.sub(self._bits(), builder.shl(e, shift)))
        s = (f - 1) / (f + 1)
        square = s.squared()
        series = square * (2 / 19)
        for odd in range(17, 1, -2):
            series = (series + 2 / odd) * square
        return self._new(builder.sitofp(e, self.value.type)) * math.log(2) + s * (series + 2)


def lane_sum(terms: Sequence[Callable[[Lanes, Lanes], Lanes]]) -> Any:
    """A function for kernels, `add(row, panel, totals, resume, which)`.

    It sets totals[j] to Σ terms[which](row[d], panel[d, j]), from its old value if `resume`.
    The arrays are contiguous and of one type, and a row of `panel` is `LANE_BYTES` long.
    """

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> None:
        row, panel, totals = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:3], arguments[:3], strict=True)
        )
        scalar = signature.args[0].dtype
        dtype = np.dtype(scalar.name)
        vector = ir.VectorType(context.get_data_type(scalar), LANE_BYTES // dtype.itemsize)
        columns = builder.bitcast(panel.data, vector.as_pointer())
        stored = builder.bitcast(totals.data, vector.as_pointer())
        first_lane = ir.VectorType(ir.IntType(32), vector.count)(None)

        def add_up(term: Callable[[Lanes, Lanes], Lanes]) -> None:
            running = cgutils.alloca_once_value(builder, vector(None))
            with builder.if_then(arguments[3]):
                builder.store(builder.load(stored, align=1), running)
            with cgutils.for_range(builder, row.nitems) as loop:
                value = builder.load(builder.gep(row.data, [loop.index]))
                x = builder.insert_element(vector(None), value, ir.IntType(32)(0))
                x = builder.shuffle_vector(x, x, first_lane)
                y = builder.load(builder.gep(columns, [loop.index]), align=1)
                added = term(Lanes(builder, x, dtype), Lanes(builder, y, dtype))
                builder.store((Lanes(builder, builder.load(running), dtype) + added).value, running)
            builder.store(builder.load(running), stored, align=1)

        for code, term in enumerate(terms):
            with builder.if_then(builder.icmp_signed("==", arguments[4], arguments[4].type(code))):
                add_up(term)

    @intrinsic
    def add(_: Any, row: Any, panel: Any, totals: Any, resume: Any, which: Any) -> Any:
        if all(each.layout == "C" and each.dtype == row.dtype for each in (row, panel, totals)):
            return types.void(row, panel, totals, types.boolean, types.intp), emit
        return None

    return add
