"""Chooses types and constants."""

import struct
from collections.abc import Callable

from generator.builder import Builder, Value, integer, listed, splat
from generator.types import (
    BFLOAT,
    DOUBLE,
    FLOAT,
    GENERIC,
    GLOBAL,
    HALF,
    LOCAL,
    PRIVATE,
    Array,
    Float,
    Int,
    Pointer,
    Scalar,
    Struct,
    Type,
    Vector,
    float_of,
    leaves,
    scalar_of,
    size_of,
    total_bits,
    width,
)

MAX_VECTOR_BITS = 1024
Chooser = Callable[[Builder], Type]


def int_scalar(b: Builder) -> Int:
    if b.has("wide-integers") and b.chance(0.25):
        if b.chance(0.08):
            return Int(b.random.choice([512, 1024, b.random.randint(257, 1024)]))
        return Int(
            b.random.choice([65, 96, 127, 128, 128, 129, 192, 256, b.random.randint(65, 256)])
        )
    if b.has("odd-integers") and b.chance(0.5):
        return Int(
            b.random.choice([1, 1, 2, 4, 7, 24, 31, 33, 48, 63, *b.random.sample(range(2, 64), 6)])
        )
    return Int(b.random.choice([8, 16, 32, 32, 64]))


def float_scalar(b: Builder) -> Float:
    return b.random.choice([FLOAT, *(kind for kind in (HALF, BFLOAT, DOUBLE) if b.has(kind.name))])


def pointer_scalar(b: Builder) -> Pointer:
    spaces = [PRIVATE, GLOBAL, LOCAL, *[GENERIC, GENERIC] * b.has("generic-pointers")]
    return Pointer(b.random.choice(spaces))


def lane_count(b: Builder) -> int:
    if b.has("odd-vectors") and b.chance(0.6):
        return b.random.choice([1, 1, 5, 6, 7, 9, 12, 32, b.random.randint(1, 70)])
    return b.random.choice([2, 2, 3, 3, 4, 4, 8, 16])


def vector_of(b: Builder, element: Scalar) -> Vector:
    return Vector(min(lane_count(b), MAX_VECTOR_BITS // max(element.bits, 16)), element)


def maybe_vector(b: Builder, element: Scalar) -> Type:
    return vector_of(b, element) if b.has("vectors") and b.chance(0.4) else element


def familiar(b: Builder, kind: type, otherwise: Type) -> Type:
    """Prefers a type that is in use, so that results feed later statements."""
    known = [value.type for value in b.pool if isinstance(scalar_of(value.type), kind)]
    return b.random.choice(known) if known and b.chance(0.4) else otherwise


def int_type(b: Builder) -> Type:
    return familiar(b, Int, maybe_vector(b, int_scalar(b)))


def float_type(b: Builder) -> Type:
    return familiar(b, Float, maybe_vector(b, float_scalar(b)))


def number_scalar(b: Builder) -> Scalar:
    return float_scalar(b) if b.has("floats") and b.chance(0.3) else int_scalar(b)


def number_type(b: Builder) -> Type:
    return float_type(b) if b.has("floats") and b.chance(0.3) else int_type(b)


def vector_type(b: Builder) -> Vector:
    pointers = b.has("pointers") and b.has("pointer-vectors") and b.chance(0.25)
    return vector_of(b, pointer_scalar(b) if pointers else number_scalar(b))


def leaf_type(b: Builder) -> Type:
    if b.has("vectors") and b.chance(0.1):
        return vector_type(b)
    return pointer_scalar(b) if b.has("pointers") and b.chance(0.3) else number_type(b)


def aggregate_type(b: Builder, leaf: Chooser = leaf_type, depth: int = 0) -> Array | Struct:
    def member() -> Type:
        return aggregate_type(b, leaf, depth + 1) if depth < 2 and b.chance(0.2) else leaf(b)

    count = b.random.choice([0, 1, 1, 2, 2, 2, 3, 3 if depth else 4])
    if b.chance(0.3):
        return Array(count, member())
    return Struct(tuple(member() for _ in range(count)), b.chance(0.3))


def any_type(b: Builder) -> Type:
    if b.has("aggregates") and b.chance(0.25):
        return familiar(b, Struct, aggregate_type(b))
    return leaf_type(b)


def such_that(b: Builder, choose: Chooser, accept: Callable[[Type], bool]) -> Type:
    while not accept(chosen := choose(b)):
        pass
    return chosen


def portable_type(b: Builder) -> Type:
    """A number that host and device lay out alike, and whose every bit pattern is a value."""

    def accept(of: Type) -> bool:
        widths = (8, 16, 32, 64) if isinstance(of, Vector) else range(8, 65, 8)
        return width(of) in widths and total_bits(of) <= 256

    return such_that(b, number_type, accept)


def portable_aggregate(b: Builder, limit: int) -> Type:
    return such_that(b, lambda b: aggregate_type(b, portable_type), lambda t: size_of(t) <= limit)


def interesting_number(b: Builder, bits: int) -> int:
    power = 1 << b.random.randrange(bits)
    limb = 1 << b.random.randrange(0, bits, 32)
    sign = 1 << bits - 1
    edges = [0, 1, -1, sign, sign - 1, power, power - 1, -power, limb, limb - 1, sign + power + 1]
    return b.random.choice([*edges, b.random.randint(-9, 9), b.random.getrandbits(bits)])


def float_bits(of: Float, bits: int) -> Value:
    if of == FLOAT:
        bits = struct.unpack("Q", struct.pack("d", *struct.unpack("f", struct.pack("I", bits))))[0]
    prefix = {HALF: "H", BFLOAT: "R"}.get(of, "")
    return Value(of, f"0x{prefix}{bits:0{4 if prefix else 16}X}")


def power_of_two(of: Type, exponent: int) -> Value:
    """Infinity, if the type is too small."""
    kind = float_of(of)
    biased = min(exponent, kind.max_exponent + 1) + kind.max_exponent
    return splat(of, float_bits(kind, biased << kind.fraction_bits))


def not_a_number(of: Type) -> Value:
    kind = float_of(of)
    return splat(of, float_bits(kind, (1 << kind.bits - 1) - (1 << kind.fraction_bits - 1)))


def float_constant(b: Builder, of: Float) -> Value:
    bias, fraction = (
        of.max_exponent,
        interesting_number(b, of.fraction_bits) % (1 << of.fraction_bits),
    )
    exponent = bias + b.random.randint(-3, 6)
    if b.has("special-floats") and b.chance(0.5):
        if b.chance(0.2):
            return not_a_number(of)
        near_integer_limit = min(
            bias + b.random.choice([7, 15, 23, 31, 32, 52, 63, 64, 127]), 2 * bias
        )
        finite = [
            (0, fraction),
            (1, fraction),
            (2 * bias, fraction),
            (near_integer_limit, fraction),
        ]
        exponent, fraction = b.random.choice([(0, 0), (0, 0), (2 * bias + 1, 0), *finite])
    sign = b.random.getrandbits(1) << of.bits - 1
    return float_bits(of, sign | exponent << of.fraction_bits | fraction)


def constant(b: Builder, of: Type) -> Value:
    """Of a type that holds no pointer."""
    match of:
        case Int():
            return integer(of, interesting_number(b, of.bits))
        case Float():
            return float_constant(b, of)
        case Vector() if b.chance(0.3):
            return splat(of, constant(b, of.element))
        case Vector():
            return Value(of, f"<{listed(constant(b, of.element) for _ in range(of.lanes))}>")
        case Array() | Struct() if not b.chance(0.1) and leaves(of):
            members = listed(constant(b, member) for member in of.members)
            return Value(of, of.enclose(members) if isinstance(of, Struct) else f"[{members}]")
    return Value(of, "zeroinitializer")
