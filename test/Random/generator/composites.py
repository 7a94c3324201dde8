"""Statements on vectors and aggregates as wholes."""

from generator import choose
from generator.builder import Builder, Value, integer, listed, statement
from generator.floats import without_negative_zero
from generator.reference import bitcast_by_shifts, on_host
from generator.types import (
    I1,
    I32,
    Array,
    Int,
    Scalar,
    Struct,
    Type,
    Vector,
    shaped,
    total_bits,
    width,
)
from generator.values import below, condition, fresh, index_type, operand


def lane_index(b: Builder, of: Vector) -> Value:
    return below(b, of.lanes, index_type(b))


@statement(5)
def select(b: Builder) -> Value:
    of = choose.any_type(b)
    chooser = operand(b, shaped(of, I1)) if b.chance(0.5) else condition(b)
    return b.select(chooser, operand(b, of), operand(b, of))


@statement(2, "freeze")
def freeze(b: Builder) -> Value:
    value = operand(b, choose.any_type(b))
    return b.op(value.type, f"freeze {value}")


@statement(5)
def reinterpret(b: Builder) -> Value:
    of = choose.number_type(b)
    bits = total_bits(of)
    elements: list[Scalar] = [choose.number_scalar(b) for _ in range(6)]
    elements += [I1] * b.has("odd-integers")
    shapes: list[Type] = [Int(bits), *(each for each in elements if each.bits == bits)]
    if b.has("vectors"):
        shapes += [
            Vector(bits // e.bits, e)
            for e in elements
            if bits % e.bits == 0 and bits <= 64 * e.bits
        ]
    to = b.random.choice(shapes)
    # LLVM folds a constant wrongly if neither lane's width divides the other's.
    value = fresh(b, of) if width(to) % width(of) and width(of) % width(to) else operand(b, of)
    result = b.cast("bitcast", value, to)
    if to == value.type or {width(to), width(value.type)} <= {8, 16, 32, 64}:
        return result
    return on_host(b, result, lambda: bitcast_by_shifts(b, value, to))


@statement(5, "vectors")
def access_lane(b: Builder) -> Value:
    of = choose.vector_type(b)
    vector = operand(b, of)
    if b.chance(0.5):
        return b.op(of.element, f"extractelement {vector}, {lane_index(b, of)}")
    return b.op(of, f"insertelement {vector}, {operand(b, of.element)}, {lane_index(b, of)}")


@statement(4, "vectors")
def shuffle(b: Builder) -> Value:
    of = choose.vector_type(b)
    to, both = choose.vector_of(b, of.element), b.chance(0.6)
    second = operand(b, of) if both else Value(of, "poison")
    mask = listed(integer(I32, b.random.randrange(of.lanes << both)) for _ in range(to.lanes))
    return b.op(to, f"shufflevector {operand(b, of)}, {second}, {shaped(to, I32)} <{mask}>")


@statement(4, "vectors intrinsics")
def reduce_integers(b: Builder) -> Value:
    of = choose.vector_of(b, choose.int_scalar(b))
    name = b.pick("add mul and or xor smin smax umin umax")
    return b.intrinsic(of.element, f"vector.reduce.{name}", operand(b, of))


@statement(2, "vectors intrinsics floats")
def reduce_floats(b: Builder) -> Value:
    of = choose.vector_of(b, choose.float_scalar(b))
    name = b.pick("fadd fmin fmax fminimum fmaximum" + " fmul" * b.has("special-floats"))
    start = [operand(b, of.element)] if name in ("fadd", "fmul") else []
    result = b.intrinsic(of.element, f"vector.reduce.{name}", *start, operand(b, of))
    return without_negative_zero(b, result) if name in ("fmin", "fmax") else result


@statement(2)
def freeze_undefined(b: Builder) -> Value:
    """Whatever value it gets, every use must see the same."""
    of = choose.int_type(b)
    unknown = b.op(of, f"freeze {of} {b.pick('undef poison')}")
    return b.binary("xor", b.binary("xor", unknown, operand(b, of)), unknown)


@statement(2, "vectors")
def fill_poison_lane(b: Builder) -> Value:
    of = choose.vector_type(b)
    hole = b.random.randrange(of.lanes)
    mask = listed("i32 poison" if i == hole else f"i32 {of.lanes - 1 - i}" for i in range(of.lanes))
    holed = b.op(of, f"shufflevector {operand(b, of)}, {of} undef, {shaped(of, I32)} <{mask}>")
    holed = b.op(of, f"freeze {holed}") if b.chance(0.3) and b.has("freeze") else holed
    return b.op(of, f"insertelement {holed}, {operand(b, of.element)}, i32 {hole}")


@statement(5, "aggregates")
def access_member(b: Builder) -> Value:
    whole = operand(b, choose.familiar(b, Struct, choose.aggregate_type(b)))
    member, path = whole.type, list[int]()
    while isinstance(member, Array | Struct) and member.members and (not path or b.chance(0.7)):
        path.append(b.random.randrange(len(member.members)))
        member = member.members[path[-1]]
    if not path:
        return whole
    if b.chance(0.5):
        return b.op(member, f"extractvalue {whole}, {listed(path)}")
    return b.op(whole.type, f"insertvalue {whole}, {operand(b, member)}, {listed(path)}")
