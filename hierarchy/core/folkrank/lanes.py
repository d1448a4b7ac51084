"""Explicit vectors for kernels: one row of a block, with a lane for each preference.

A block is a C-ordered (rows, width) array. Kernels also take a `Width`, a tuple of that length, because
numba knows a tuple's length when it compiles. LLVM then splits each vector into whatever registers the
processor has. Lanes never mix, so a lane's result does not depend on the width or on its neighbours.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numpy.typing import DTypeLike, NDArray

Block = NDArray[np.floating]
Width = tuple[int, ...]
Lanes = Any

CACHE_LINE = 64


def new_block(rows: int, width: int, dtype: DTypeLike) -> Block:
    """Zeros (rows, width) that start on a cache line, so that a row touches as few lines as it can."""
    size = rows * width * np.dtype(dtype).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(rows, width)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype} x {count})")


@extending.register_model(_LanesType)
class _LanesModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        super().__init__(
            manager, lanes, ir.VectorType(manager.lookup(lanes.dtype).get_value_type(), lanes.count)
        )


def _intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """A definition takes the types of the arguments, and gives a signature and a writer of LLVM code."""
    return cast(Callable[..., Any], extending.intrinsic(definition))


def _row_pointer(context: Any, builder: Any, signature: Any, values: Any, lanes: _LanesType) -> Any:
    """The address of the row that the first two arguments name."""
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    row = context.cast(builder, values[1], signature.args[1], types.intp)
    first = builder.gep(data, [builder.mul(row, row.type(lanes.count))])
    return builder.bitcast(first, context.get_value_type(lanes).as_pointer())


def _vectors(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """The arguments as vectors of the result's type, with each scalar copied to every lane."""
    lanes = signature.return_type
    blank = context.get_value_type(lanes)(None)
    first_lane = ir.VectorType(ir.IntType(32), lanes.count)(None)

    def broadcast(value: Any, kind: Any) -> Any:
        one = builder.insert_element(
            blank, context.cast(builder, value, kind, lanes.dtype), ir.IntType(32)(0)
        )
        return builder.shuffle_vector(one, blank, first_lane)

    return [
        v if kind == lanes else broadcast(v, kind) for v, kind in zip(values, signature.args, strict=True)
    ]


def _call(builder: Any, name: str, result: Any, values: list[Any]) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


@_intrinsic
def zero(_: Any, block: Any, width: Any) -> Any:
    """A row of zeros that fits the block."""
    lanes = _LanesType(block.dtype, len(width))
    return lanes(block, width), lambda context, *_: context.get_value_type(lanes)(None)


@_intrinsic
def load(_: Any, block: Any, row: Any, width: Any) -> Any:
    """block[row]"""
    lanes = _LanesType(block.dtype, len(width))

    def write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_row_pointer(context, builder, signature, values, lanes), align=4)

    return lanes(block, row, width), write


@_intrinsic
def store(_: Any, block: Any, row: Any, lanes: Any) -> Any:
    """block[row] = lanes"""

    def write(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _row_pointer(context, builder, signature, values, lanes), align=4)

    return types.void(block, row, lanes), write


@_intrinsic
def prefetch(_: Any, block: Any, row: Any, width: Any) -> Any:
    """Start to bring block[row] into the cache."""
    lanes = _LanesType(block.dtype, len(width))

    def write(context: Any, builder: Any, signature: Any, values: Any) -> None:
        start = builder.bitcast(_row_pointer(context, builder, signature, values, lanes), cgutils.voidptr_t)
        read, keep, data = map(ir.IntType(32), (0, 3, 1))
        for offset in range(0, lanes.count * lanes.dtype.bitwidth // 8, CACHE_LINE):
            line = builder.gep(start, [cgutils.intp_t(offset)])
            _call(builder, "llvm.prefetch.p0", ir.VoidType(), [line, read, keep, data])

    return types.void(block, row, width), write


@_intrinsic
def times(_: Any, factor: Any, lanes: Any) -> Any:
    """factor * lanes, where the factor is a scalar or lanes."""
    return lanes(factor, lanes), lambda context, builder, *call: builder.fmul(
        *_vectors(context, builder, *call)
    )


@_intrinsic
def add_times(_: Any, lanes: Any, factor: Any, other: Any) -> Any:
    """lanes + factor * other, where the last two are scalars or lanes."""

    def write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        base, *product = _vectors(context, builder, signature, values)
        return _call(
            builder, f"llvm.fmuladd.v{lanes.count}f{lanes.dtype.bitwidth}", base.type, [*product, base]
        )

    return lanes(lanes, factor, other), write


@_intrinsic
def larger(_: Any, lanes: Any, other: Any) -> Any:
    """The larger value of each lane."""

    def write(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *values), *values)

    return lanes(lanes, other), write


@_intrinsic
def at_least(_: Any, lanes: Any, other: Any) -> Any:
    """A 64-bit mask with bit i set where lane i of the first is no less than that of the second."""

    def write(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">=", *values), ir.IntType(lanes.count))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(lanes, other), write
