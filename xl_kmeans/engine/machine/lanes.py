"""A Numba value that holds 16 numbers, and does arithmetic on all of them at once.

Numba's own vectoriser keeps running totals in memory. Lanes keep them in registers, and let a
kernel read like the formula. LLVM maps lanes onto whatever vectors the processor has.

Lanes have the precision of the array they were loaded from. Wherever a function takes lanes, a
plain number stands for the same value in every lane.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16

Lanes: TypeAlias = Any

_LANE_INDEX = ir.IntType(32)


class _LanesType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(name=f"Lanes({dtype})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        number = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(number, LANES))


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_LANE_INDEX, LANES)(order))


def _common_type(operands: tuple[Any, ...]) -> Any:
    return next((kind for kind in operands if isinstance(kind, _LanesType)), None)


def _on_vectors(emit: Callable[..., Any], *operands: Any, result: Any = None) -> Any:
    """Return the signature and code generator of an operation on lanes or numbers."""
    lanes = _common_type(operands) or result

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vectors = []
        for value, kind in zip(values, signature.args, strict=True):
            if kind == lanes:
                vectors.append(value)
            else:
                number = context.cast(builder, value, kind, lanes.dtype)
                blank = context.get_value_type(lanes)(ir.Undefined)
                first = builder.insert_element(blank, number, _LANE_INDEX(0))
                vectors.append(_shuffle(builder, first, [0] * LANES))
        return emit(builder, *vectors)

    return (result or lanes)(*operands), generate


def _llvm_function(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *vectors: Any) -> Any:
        kind = vectors[0].type
        full_name = f"llvm.{name}.v{LANES}{kind.element.intrinsic_name}"
        signature = ir.FunctionType(kind, [kind] * len(vectors))
        function = cgutils.get_or_insert_function(builder.module, signature, full_name)
        return builder.call(function, vectors)

    return emit


def _choice(comparison: str) -> Callable[..., Any]:
    return lambda builder, left, right, then, otherwise: builder.select(
        builder.fcmp_ordered(comparison, left, right), then, otherwise
    )


def _extreme(comparison: str) -> Callable[..., Any]:
    return lambda builder, left, right: _choice(comparison)(builder, left, right, left, right)


def _sum(builder: Any, vector: Any) -> Any:
    """Add the lanes pairwise, in the same order on every processor."""
    half = LANES // 2
    while half:
        partners = _shuffle(builder, vector, [lane ^ half for lane in range(LANES)])
        vector = builder.fadd(vector, partners)
        half //= 2
    return builder.extract_element(vector, _LANE_INDEX(0))


def _address(context: Any, builder: Any, signature: Any, values: Any, pointee: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.bitcast(builder.gep(data, [values[1]]), pointee.as_pointer())


@intrinsic
def load(_typing: Any, array: Any, offset: Any) -> Any:
    """Return the 16 numbers from a flat offset of a contiguous array."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        return builder.load(_address(context, builder, signature, values, vector), align=4)

    return (_LanesType(array.dtype)(array, types.intp), generate) if array.layout == "C" else None


@intrinsic
def store(_typing: Any, array: Any, offset: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values, values[2].type)
        builder.store(values[2], address, align=4)

    signature = types.void(array, types.intp, _LanesType(array.dtype))
    return (signature, generate) if array.layout == "C" else None


@intrinsic
def store_transposed(_typing: Any, tile: Any, lane: Any, rows: Any, column: Any) -> Any:
    """Copy four columns of four rows into a tile, where they become four lanes of four rows."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        four = ir.VectorType(context.get_value_type(tile.dtype), 4)

        def at(kind: Any, array: Any, offset: Any) -> Any:
            data = context.make_array(kind)(context, builder, array).data
            return builder.bitcast(builder.gep(data, [offset]), four.as_pointer())

        def mixed(pair: list[Any], *order: int) -> Any:
            return builder.shuffle_vector(*pair, ir.VectorType(_LANE_INDEX, 4)(order))

        target, first_lane, sources, first_column = values
        a, b, c, d = (
            builder.load(at(rows.dtype, source, first_column), align=4)
            for source in cgutils.unpack_tuple(builder, sources)
        )
        even = [mixed([a, b], 0, 4, 2, 6), mixed([c, d], 0, 4, 2, 6)]
        odd = [mixed([a, b], 1, 5, 3, 7), mixed([c, d], 1, 5, 3, 7)]
        turned = [
            mixed(pair, *half) for half in ((0, 1, 4, 5), (2, 3, 6, 7)) for pair in (even, odd)
        ]
        number = first_column.type
        for step, vector in enumerate(turned):
            line = builder.mul(builder.add(first_column, number(step)), number(LANES))
            builder.store(vector, at(tile, target, builder.add(line, first_lane)), align=4)

    is_supported = tile.layout == rows.dtype.layout == "C" and tile.dtype == rows.dtype.dtype
    return (types.void(tile, types.intp, rows, types.intp), generate) if is_supported else None


@intrinsic
def lane_numbers(_typing: Any) -> Any:
    def generate(*_: Any) -> Any:
        return ir.VectorType(ir.DoubleType(), LANES)(list(map(float, range(LANES))))

    return _LanesType(types.float64)(), generate


@intrinsic
def widened(_typing: Any, lanes: Any) -> Any:
    """Convert lanes from single to double precision."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.fpext(values[0], ir.VectorType(ir.DoubleType(), LANES))

    return _LanesType(types.float64)(lanes), generate


@intrinsic
def prefetch(_typing: Any, array: Any, offset: Any) -> Any:
    """Start bringing a flat offset of an array into the cache. It is safe at any offset."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values, ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[_LANE_INDEX] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        read, keep, data = map(_LANE_INDEX, (0, 3, 1))
        builder.call(function, [address, read, keep, data])

    return types.void(array, types.intp), generate


@intrinsic
def filled(_typing: Any, number: Any) -> Any:
    return _on_vectors(lambda _builder, vector: vector, number, result=_LanesType(number))


@intrinsic
def multiply_add(_typing: Any, left: Any, right: Any, addend: Any) -> Any:
    return _on_vectors(_llvm_function("fmuladd"), left, right, addend)


@intrinsic
def absolute(_typing: Any, lanes: Any) -> Any:
    return _on_vectors(_llvm_function("fabs"), lanes)


@intrinsic
def square_root(_typing: Any, lanes: Any) -> Any:
    return _on_vectors(_llvm_function("sqrt"), lanes)


@intrinsic
def if_less(_typing: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    return _on_vectors(_choice("<"), left, right, then, otherwise)


@intrinsic
def if_equal(_typing: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    return _on_vectors(_choice("=="), left, right, then, otherwise)


@intrinsic
def smaller(_typing: Any, left: Any, right: Any) -> Any:
    return _on_vectors(_extreme("<"), left, right)


@intrinsic
def larger(_typing: Any, left: Any, right: Any) -> Any:
    return _on_vectors(_extreme(">"), left, right)


@intrinsic
def total(_typing: Any, lanes: Any) -> Any:
    return _on_vectors(_sum, lanes, result=lanes.dtype)


_WHOLE = ir.VectorType(ir.IntType(64), LANES)
_FRACTION_BITS, _BIAS = _WHOLE([52] * LANES), _WHOLE([1023] * LANES)


@intrinsic
def exponent_of(_typing: Any, lanes: Any) -> Any:
    """Return the whole part of the base-2 logarithm of positive 64-bit numbers."""

    def emit(builder: Any, vector: Any) -> Any:
        biased = builder.lshr(builder.bitcast(vector, _WHOLE), _FRACTION_BITS)
        small = builder.trunc(builder.sub(biased, _BIAS), ir.VectorType(_LANE_INDEX, LANES))
        return builder.sitofp(small, vector.type)

    return _on_vectors(emit, lanes)


@intrinsic
def two_to_the(_typing: Any, lanes: Any) -> Any:
    """Return 2 to the power of each lane, a whole 64-bit number from -1022 to 1023."""

    def emit(builder: Any, vector: Any) -> Any:
        whole = builder.sext(builder.fptosi(vector, ir.VectorType(_LANE_INDEX, LANES)), _WHOLE)
        return builder.bitcast(builder.shl(builder.add(whole, _BIAS), _FRACTION_BITS), vector.type)

    return _on_vectors(emit, lanes)


@intrinsic
def rounded(_typing: Any, lanes: Any) -> Any:
    return _on_vectors(_llvm_function("rint"), lanes)


@intrinsic
def bits_where_less(_typing: Any, left: Any, right: Any) -> Any:
    """Return an integer whose bit i is set where lane i of left is less than lane i of right."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<", a, b), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return _on_vectors(emit, left, right, result=types.int64)


@intrinsic
def lowest_bit(_typing: Any, bits: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.true_bit)

    return types.int64(types.int64), generate


def _define_operator(symbol: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(_typing: Any, left: Any, right: Any) -> Any:
        return _on_vectors(getattr(ir.IRBuilder, instruction), left, right)

    # Numba compares the two signatures, annotations included, so they are spelled alike.
    @overload(symbol, jit_options={"forceinline": True})
    def choose(left: Any, right: Any) -> Any:
        def implementation(left: Any, right: Any) -> Any:
            return apply(left, right)

        return implementation if _common_type((left, right)) else None


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
