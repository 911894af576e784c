"""Sixteen doubles as one value inside a kernel, which the compiler keeps in vector registers.

Loops as short as sixteen are below what LLVM vectorises by itself. Scoring 3,000 groups of 5 to 80 genes
against 16 residual vectors of 400 samples takes 5 ms with these, and 25 ms with BLAS and plain loops
(AMD EPYC with AVX2).
"""

from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.extending import models, register_model

# Callers leave out the typing context, which a type checker cannot know.
intrinsic: Any = extending.intrinsic

LANES = 16
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_lanes = _Lanes()
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _row_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    matrix = context.make_array(signature.args[0])(context, builder, arguments[0])
    first = builder.mul(arguments[1], arguments[1].type(LANES))
    return builder.bitcast(builder.gep(matrix.data, [first]), _VECTOR.as_pointer())


@intrinsic
def load(typing_context: Any, matrix: Any, row: Any) -> Any:
    """A row of a C-ordered matrix of doubles with `LANES` columns."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row_address(context, builder, signature, arguments), align=8, typ=_VECTOR)

    return _lanes(types.float64[:, ::1], types.int64), generate


@intrinsic
def store(typing_context: Any, matrix: Any, row: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _row_address(context, builder, signature, arguments), align=8)

    return types.void(types.float64[:, ::1], types.int64, _lanes), generate


@intrinsic
def repeat(typing_context: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)([0] * LANES))

    return _lanes(types.float64), generate


@intrinsic
def multiply_add(typing_context: Any, first: Any, second: Any, addend: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        product = builder.fmul(arguments[0], arguments[1], flags=("contract",))
        return builder.fadd(product, arguments[2], flags=("contract",))

    return _lanes(_lanes, _lanes, _lanes), generate
