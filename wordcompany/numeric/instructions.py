"""All of the project's handwritten LLVM: inner loops for which Numba's own code is much slower.

Each instruction stands after its plain twin, a kernel that takes the same arguments and gives the same result. Read
the twin to learn what the instruction does. The tests compare the two, and `benchmarks/instructions.py` times them.
An instruction checks no bounds, and its arrays must be contiguous. A "place" counts the items of a flattened array.
"""

import math
from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
lazy from llvmlite import ir
lazy from numba.core import cgutils, types
lazy from numba.core.types.containers import UniTuple
lazy from numba.cpython.unsafe.numbers import trailing_zeros

from wordcompany.numeric.kernel import Array, Integer, instruction, kernel, vector_kernel

CACHE_LINE = 64


def aligned(shape: tuple[int, ...], dtype: Any) -> Array:
    """Return an empty array that starts a cache line, so that no vector load has to fetch two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    room = np.empty(size + CACHE_LINE, np.uint8)
    start = -room.ctypes.data % CACHE_LINE
    return np.ndarray(shape, dtype, room, start)


class _Emitter:
    """Emits the LLVM that the instructions share. It knows an instruction's arrays by their parameters' names."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Sequence[Any], names: str) -> None:
        self._context, self._builder = context, builder
        self._types = dict(zip(names.split(), signature.args, strict=True))
        self.argument = dict(zip(names.split(), arguments, strict=True))

    def _array(self, name: str) -> Any:
        return self._context.make_array(self._types[name])(self._context, self._builder, self.argument[name])

    def width(self, name: str) -> Any:
        return self._builder.extract_value(self._array(name).shape, 1)

    def address(self, name: str, *index: Any) -> Any:
        """Return the address of an item, given either its place or its index on every axis."""
        if len(index) == 1:
            return self._builder.gep(self._array(name).data, index)
        return cgutils.get_item_pointer(self._context, self._builder, self._types[name], self._array(name), index)

    def load(self, vector_type: Any, name: str, *index: Any) -> Any:
        address = self._builder.bitcast(self.address(name, *index), vector_type.as_pointer())
        return self._builder.load(address, align=1)

    def store(self, vector: Any, name: str, *index: Any) -> None:
        address = self._builder.bitcast(self.address(name, *index), vector.type.as_pointer())
        self._builder.store(vector, address, align=1)

    def variable(self, value: Any) -> Any:
        """Return a variable for a loop to update, which LLVM will keep in registers."""
        return cgutils.alloca_once_value(self._builder, value)

    def pick(self, lanes: Sequence[int], vector: Any, continuation: Any = None) -> Any:
        """Return some lanes of a vector. The lanes of `continuation` are numbered after those of `vector`."""
        numbers = _integers(32, len(lanes))(list(lanes))
        return self._builder.shuffle_vector(vector, continuation or vector, numbers)

    def add_pairs(self, vector: Any, continuation: Any = None) -> Any:
        """Return the sums of adjacent lanes. After a multiplication, LLVM makes one multiply-add of the two."""
        count = vector.type.count * (2 if continuation else 1)
        even, odd = (self.pick(range(first, count, 2), vector, continuation) for first in (0, 1))
        return self._builder.add(even, odd)

    def broadcast(self, value: Any, count: int) -> Any:
        vector = self._builder.insert_element(ir.VectorType(value.type, count)(None), value, ir.IntType(32)(0))
        return self.pick([0] * count, vector)

    def call(self, name: str, return_type: Any, *arguments: Any) -> Any:
        function_type = ir.FunctionType(return_type, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self._builder.module, function_type, name)
        return self._builder.call(function, arguments)


def _integers(bits: int, count: int) -> Any:
    return ir.VectorType(ir.IntType(bits), count)


def _index(number: int) -> Any:
    return cgutils.intp_t(number)


# Single instructions.


@kernel
def load_eight_bytes(array: Array, index: Integer) -> np.uint64:
    """Return `array[index : index + 8]` as a little-endian integer. The compiler makes one load of this loop."""
    number = np.uint64(0)
    for offset in range(8):
        number |= np.uint64(array[np.uint64(index + offset)]) << np.uint64(8 * offset)
    return number


@kernel
def lowest_bit(bits: Integer) -> np.uint64:
    """Return the position of the lowest set bit of a number that is not 0."""
    return np.uint64(trailing_zeros(np.uint64(bits)))


@kernel
def bit_count(bits: Integer) -> np.uint64:
    """Return the number of set bits in 64. LLVM knows this way to count them, and makes it one instruction."""
    pairs = bits - (bits >> np.uint64(1) & np.uint64(0x5555555555555555))
    fours = (pairs & np.uint64(0x3333333333333333)) + (pairs >> np.uint64(2) & np.uint64(0x3333333333333333))
    eights = fours + (fours >> np.uint64(4)) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.uint64(eights * np.uint64(0x0101010101010101) >> np.uint64(56))


@kernel
def plain_prefetch(array: Array, place: Integer) -> None:
    """Do nothing, since a prefetch changes only the speed."""


@instruction
def prefetch(typing_context: Any, array: Any, place: Any) -> Any:
    """Start loading an item into the cache. A place out of range is harmless."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        emit = _Emitter(context, builder, signature, arguments, "array place")
        address = builder.bitcast(emit.address("array", emit.argument["place"]), cgutils.voidptr_t)
        for_reading, into_every_cache, as_data = map(ir.IntType(32), (0, 3, 1))
        emit.call("llvm.prefetch.p0", ir.VoidType(), address, for_reading, into_every_cache, as_data)
        return context.get_dummy_value()

    return types.void(array, types.intp), generate


# The scan of a dense space. Left to itself, the compiler uses half of each multiply-add instruction.

SCAN_LANES = 32


@kernel
def plain_four_products(codes: Array, row: Integer, queries: Array, query: Integer) -> tuple[Integer, ...]:
    """Return the products of an int8 row with four int16 queries, over as many columns as fill whole vectors."""
    first = second = third = fourth = np.int32(0)
    for column in range(np.uint64(codes.shape[1] - codes.shape[1] % SCAN_LANES)):
        code = np.int32(codes[row, column])
        first = np.int32(first + code * np.int32(queries[query, column]))
        second = np.int32(second + code * np.int32(queries[query + 1, column]))
        third = np.int32(third + code * np.int32(queries[query + 2, column]))
        fourth = np.int32(fourth + code * np.int32(queries[query + 3, column]))
    return first, second, third, fourth


@instruction
def four_products(typing_context: Any, codes: Any, row: Any, queries: Any, query: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        emit = _Emitter(context, builder, signature, arguments, "codes row queries query")
        widened = _integers(32, SCAN_LANES)
        sums = [emit.variable(_integers(32, SCAN_LANES // 2)(None)) for _ in range(4)]
        with cgutils.for_range(builder, builder.udiv(emit.width("codes"), _index(SCAN_LANES))) as loop:
            column = builder.mul(loop.index, _index(SCAN_LANES))
            own = builder.sext(emit.load(_integers(8, SCAN_LANES), "codes", emit.argument["row"], column), widened)
            for number, total in enumerate(sums):
                query = builder.add(emit.argument["query"], _index(number))
                values = builder.sext(emit.load(_integers(16, SCAN_LANES), "queries", query, column), widened)
                builder.store(builder.add(builder.load(total), emit.add_pairs(builder.mul(own, values))), total)
        add_lanes = f"llvm.vector.reduce.add.v{SCAN_LANES // 2}i32"
        products = [emit.call(add_lanes, ir.IntType(32), builder.load(total)) for total in sums]
        return context.make_tuple(builder, signature.return_type, products)

    return UniTuple(types.int32, 4)(codes, types.intp, queries, types.intp), generate


# The product of a sparse matrix and a dense one. Numba would keep a row's sums in memory, not in registers.

TILE = 64
"""A tile has this many columns. Each of its uint32 holds the upper 16 bits of two float32, half a tile apart."""
HALF_TILE = TILE // 2


@vector_kernel
def plain_add_tile_rows(
    rows: Array, weights: Array, start: int, end: int, tile: Array, sums: Array, place: int
) -> None:
    """Add the tile's rows `rows[start:end]`, each times its weight, to the `TILE` sums from a place on."""
    targets = sums.reshape(-1)[place : place + TILE]
    for cell in range(np.uint64(start), np.uint64(end)):
        row, weight = np.uint64(rows[cell]), weights[cell]
        for column in range(HALF_TILE):
            both = tile[row, column]
            targets[column] += weight * np.uint32(both << 16).view(np.float32)
            targets[HALF_TILE + column] += weight * np.uint32(both & 0xFFFF0000).view(np.float32)


@instruction
def add_tile_rows(
    typing_context: Any, rows: Any, weights: Any, start: Any, end: Any, tile: Any, sums: Any, place: Any
) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        emit = _Emitter(context, builder, signature, arguments, "rows weights start end tile sums place")
        floats, pairs = ir.VectorType(ir.FloatType(), HALF_TILE), _integers(32, HALF_TILE)
        places = [builder.add(emit.argument["place"], _index(first)) for first in (0, HALF_TILE)]
        totals = [emit.variable(emit.load(floats, "sums", place)) for place in places]
        with cgutils.for_range(builder, emit.argument["end"], emit.argument["start"]) as loop:
            row = builder.zext(builder.load(emit.address("rows", loop.index)), cgutils.intp_t)
            weight = emit.broadcast(builder.load(emit.address("weights", loop.index)), HALF_TILE)
            both = emit.load(pairs, "tile", builder.mul(row, _index(HALF_TILE)))
            halves = builder.shl(both, pairs([16] * HALF_TILE)), builder.and_(both, pairs([-(2**16)] * HALF_TILE))
            for half, total in zip(halves, totals, strict=True):
                product = builder.fmul(builder.bitcast(half, floats), weight, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
        for place, total in zip(places, totals, strict=True):
            emit.store(builder.load(total), "sums", place)
        return context.get_dummy_value()

    return types.void(rows, weights, types.intp, types.intp, tile, sums, types.intp), generate


# The coarse products that sift neighbours. The compiler never chooses the instruction that multiplies bytes.

PANEL_ROWS, GROUP_ROWS = 16, 6  # their sums fill twelve of the sixteen AVX2 registers
_SUM_LANES = 16


@kernel
def plain_multiply_panel(steps: Array, rows: Array, first: int, panels: Array, panel: int, products: Array) -> None:
    """Multiply a group of rows, from `rows[first]` on, by the rows in a panel, and store the products as int16.

    A step is an int32 that holds four bytes: unsigned in `steps`, and signed in `panels`. A panel is indexed by step
    and then by row, and begins with one more step, which holds the values that the sums start from.
    """
    sums = np.empty(PANEL_ROWS, np.int32)
    for visitor in range(first, first + GROUP_ROWS):
        for member in range(PANEL_ROWS):
            sums[member] = panels[panel, 0, member]
        for step in range(steps.shape[1]):
            unsigned = steps[rows[visitor], step]
            for member in range(PANEL_ROWS):
                signed = panels[panel, step + 1, member]
                for shift in range(0, 32, 8):
                    sums[member] += np.uint8(unsigned >> shift) * np.int8(signed >> shift)
        for member in range(PANEL_ROWS):
            products[visitor, panel * PANEL_ROWS + member] = sums[member]


@instruction
def multiply_panel(
    typing_context: Any, steps: Any, rows: Any, first: Any, panels: Any, panel: Any, products: Any
) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        emit = _Emitter(context, builder, signature, arguments, "steps rows first panels panel products")
        lanes, panel = _integers(16, _SUM_LANES), emit.argument["panel"]
        has_avx2 = "+avx2" in context.codegen().magic_tuple()[2]
        multiply_bytes = _multiply_bytes_by_avx2 if has_avx2 else _multiply_bytes_portably

        def panel_halves(step: Any) -> list[Any]:
            """Load one step of the panel as two vectors, in which each row has two lanes."""
            return [emit.load(lanes, "panels", panel, step, _index(member)) for member in (0, PANEL_ROWS // 2)]

        visitors = [builder.add(emit.argument["first"], _index(number)) for number in range(GROUP_ROWS)]
        rows = [builder.load(emit.address("rows", visitor)) for visitor in visitors]
        sums = [list(map(emit.variable, panel_halves(_index(0)))) for _ in rows]
        with cgutils.for_range(builder, emit.width("steps")) as loop:
            halves = panel_halves(builder.add(loop.index, _index(1)))
            for row, totals in zip(rows, sums, strict=True):
                step = builder.load(emit.address("steps", row, loop.index))
                unsigned = builder.bitcast(emit.broadcast(step, PANEL_ROWS // 2), lanes)
                for signed, total in zip(halves, totals, strict=True):
                    terms = multiply_bytes(emit, builder, unsigned, signed)
                    builder.store(builder.add(builder.load(total), terms), total)
        for visitor, totals in zip(visitors, sums, strict=True):
            column = builder.mul(panel, _index(PANEL_ROWS))
            emit.store(emit.add_pairs(*map(builder.load, totals)), "products", visitor, column)
        return context.get_dummy_value()

    return types.void(steps, rows, types.intp, panels, types.intp, products), generate


def _multiply_bytes_portably(emit: _Emitter, builder: Any, unsigned: Any, signed: Any) -> Any:
    """Return, in each 16-bit lane, the product of the low bytes plus the product of the high bytes."""
    eight = unsigned.type([8] * _SUM_LANES)
    low_unsigned = builder.lshr(builder.shl(unsigned, eight), eight)
    low_signed = builder.ashr(builder.shl(signed, eight), eight)
    high_product = builder.mul(builder.lshr(unsigned, eight), builder.ashr(signed, eight))
    return builder.add(builder.mul(low_unsigned, low_signed), high_product)


def _multiply_bytes_by_avx2(emit: _Emitter, builder: Any, unsigned: Any, signed: Any) -> Any:
    """Do the same in one instruction. It saturates, so the caller must keep each lane within 16 bits."""
    factors = (builder.bitcast(factor, _integers(8, 2 * _SUM_LANES)) for factor in (unsigned, signed))
    return emit.call("llvm.x86.avx2.pmadd.ub.sw", unsigned.type, *factors)


# The tagger's two steps. Numba makes poor vector code of loops this short.

HIDDEN = 32
"""The tagger's hidden layer has this many units, and so has each row of its weights."""
LANES = 24
"""The tagger's output has this many lanes, which is room for the score of every class."""
_LANE_BITS = 5
_LANES_AT_ONCE = 8  # LLVM does not recognise the pairs in longer vectors


@kernel
def plain_add_row(target: Array, target_place: Integer, source: Array, source_place: Integer) -> None:
    """Add a row of `HIDDEN` int8 or int16 to a row of int16."""
    for unit in range(HIDDEN):
        target.flat[np.uint64(target_place + unit)] += source.flat[np.uint64(source_place + unit)]


@instruction
def add_row(typing_context: Any, target: Any, target_place: Any, source: Any, source_place: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        emit = _Emitter(context, builder, signature, arguments, "target target_place source source_place")
        total = emit.load(_integers(16, HIDDEN), "target", emit.argument["target_place"])
        added = emit.load(_integers(source.dtype.bitwidth, HIDDEN), "source", emit.argument["source_place"])
        emit.store(builder.add(total, builder.sext(added, total.type)), "target", emit.argument["target_place"])
        return context.get_dummy_value()

    return types.void(target, types.intp, source, types.intp), generate


@kernel
def plain_best_lane(hidden: Array, output: Array) -> int:
    """Return the last lane with the highest sum of max(hidden[2 pair + i], 0) output[pair, lane, i]. Both are int16."""
    best, best_score = 0, np.int32(-(2**31))
    for lane in range(LANES):
        score = np.int32(0)
        for pair in range(HIDDEN // 2):
            for side in range(2):
                score = np.int32(score + max(hidden[2 * pair + side], np.int16(0)) * output[pair, lane, side])
        if score >= best_score:
            best, best_score = lane, score
    return best


@instruction
def best_lane(typing_context: Any, hidden: Any, output: Any) -> Any:
    """Each score is shifted to make room for its lane's number, so it must fit in 27 bits."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        emit = _Emitter(context, builder, signature, arguments, "hidden output")
        int32, score_vector = ir.IntType(32), _integers(32, _LANES_AT_ONCE)

        def larger(one: Any, other: Any) -> Any:
            return builder.select(builder.icmp_signed(">", one, other), one, other)

        units = emit.load(_integers(16, HIDDEN), "hidden", _index(0))
        unit_pairs = builder.bitcast(larger(units, units.type(None)), _integers(32, HIDDEN // 2))

        def pair_products(pair: int, first_lane: int) -> Any:
            weights = emit.load(_integers(16, 2 * _LANES_AT_ONCE), "output", _index(2 * (pair * LANES + first_lane)))
            repeated = builder.bitcast(emit.pick([pair] * _LANES_AT_ONCE, unit_pairs), weights.type)
            widened = _integers(32, 2 * _LANES_AT_ONCE)
            return emit.add_pairs(builder.mul(builder.sext(repeated, widened), builder.sext(weights, widened)))

        best = score_vector([-(2**31)] * _LANES_AT_ONCE)
        for first_lane in range(0, LANES, _LANES_AT_ONCE):
            scores = reduce(builder.add, [pair_products(pair, first_lane) for pair in range(HIDDEN // 2)])
            shifted = builder.shl(scores, score_vector([_LANE_BITS] * _LANES_AT_ONCE))
            lane_numbers = score_vector(list(range(first_lane, first_lane + _LANES_AT_ONCE)))
            best = larger(best, builder.or_(shifted, lane_numbers))
        highest = emit.call(f"llvm.vector.reduce.smax.v{_LANES_AT_ONCE}i32", int32, best)
        return builder.and_(highest, int32(2**_LANE_BITS - 1))

    return types.int32(hidden, output), generate
