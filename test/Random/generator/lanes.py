"""Intrinsics that move or combine lanes. The host gets each spelled out a lane at a time."""

from functools import reduce

from generator import choose
from generator.builder import Builder, Value, integer, statement
from generator.reference import from_lanes, lane, on_host
from generator.types import I1, I32, I64, Int, Scalar, Struct, Vector, shaped
from generator.values import below, keep, operand


def vector(b: Builder, lanes: int, element: Scalar) -> Value:
    return operand(b, Vector(lanes, element))


def short_integer(b: Builder) -> Int:
    return Int(min(choose.int_scalar(b).bits, 128))


def picked(b: Builder, result: Value, sources: list[tuple[Value, int]]) -> Value:
    """Tells the host which lane of which vector each lane of `result` is."""
    return on_host(
        b, result, lambda: from_lanes(b, result.type, [lane(b, *each) for each in sources])
    )


def total(b: Builder, terms: list[Value]) -> Value:
    return reduce(lambda x, y: b.binary("add", x, y), terms)


@statement(2, "vectors intrinsics")
def reverse_or_splice(b: Builder) -> Value:
    of = choose.vector_type(b)
    x, y, n = operand(b, of), operand(b, of), of.lanes
    name, count = b.pick("reverse splice.left splice.right"), b.random.randrange(n)
    if name == "reverse":
        return picked(b, b.intrinsic(of, "vector.reverse", x), [(x, i) for i in reversed(range(n))])
    joined, start = (
        [(v, i) for v in (x, y) for i in range(n)],
        count if "left" in name else n - count,
    )
    result = b.intrinsic(of, f"vector.{name}", x, y, integer(I32, count))
    return picked(b, result, joined[start : start + n])


@statement(2, "vectors intrinsics")
def interleave(b: Builder) -> Value:
    element, n, ways = short_integer(b), b.random.randint(1, 4), b.random.randint(2, 8)
    if b.chance(0.5):
        parts = [vector(b, n, element) for _ in range(ways)]
        result = b.intrinsic(Vector(n * ways, element), f"vector.interleave{ways}", *parts)
        return picked(b, result, [(part, i) for i in range(n) for part in parts])
    whole, part, way = vector(b, n * ways, element), Vector(n, element), b.random.randrange(ways)
    every = b.intrinsic(Struct((part,) * ways), f"vector.deinterleave{ways}", whole)
    on_host(b, every, lambda: Value(every.type, "zeroinitializer"))
    result = b.op(part, f"extractvalue {every}, {way}")
    return picked(b, result, [(whole, i * ways + way) for i in range(n)])


@statement(1, "vectors intrinsics")
def subvector(b: Builder) -> Value:
    element, n, parts = short_integer(b), b.random.randint(1, 4), b.random.randint(2, 4)
    whole, start = vector(b, n * parts, element), n * b.random.randrange(parts)
    if b.chance(0.5):
        result = b.intrinsic(Vector(n, element), "vector.extract", whole, integer(I64, start))
        return picked(b, result, [(whole, start + i) for i in range(n)])
    part = vector(b, n, element)
    sources = [(part, i - start) if 0 <= i - start < n else (whole, i) for i in range(n * parts)]
    return picked(
        b, b.intrinsic(whole.type, "vector.insert", whole, part, integer(I64, start)), sources
    )


@statement(1, "vectors intrinsics")
def matrix(b: Builder) -> Value:
    """Matrices lie column by column."""
    element, (rows, inner, columns) = short_integer(b), b.random.choices(range(1, 4), k=3)
    x, y = vector(b, rows * inner, element), vector(b, inner * columns, element)
    shape = [integer(I32, n) for n in (rows, inner, columns)]
    transposed = b.intrinsic(x.type, "matrix.transpose", x, *shape[:2])
    keep(b, picked(b, transposed, [(x, k * rows + r) for r in range(rows) for k in range(inner)]))

    def entry(r: int, c: int) -> Value:
        pairs = [(lane(b, x, k * rows + r), lane(b, y, c * inner + k)) for k in range(inner)]
        return total(b, [b.binary("mul", *pair) for pair in pairs])

    of, places = (
        Vector(rows * columns, element),
        [(r, c) for c in range(columns) for r in range(rows)],
    )
    product = b.intrinsic(of, "matrix.multiply", x, y, *shape)
    return on_host(b, product, lambda: from_lanes(b, of, [entry(*place) for place in places]))


@statement(1, "vectors intrinsics")
def partial_sum(b: Builder) -> Value:
    """Only the sum of the result's lanes is defined."""
    element, n, times = short_integer(b), b.random.randint(1, 4), b.random.randint(1, 4)
    x, y = vector(b, n, element), vector(b, n * times, element)
    partial = b.intrinsic(x.type, "vector.partial.reduce.add", x, y)
    on_host(b, partial, lambda: x)
    sources = [(x, i) for i in range(n)] + [(y, i) for i in range(n * times)]
    result = b.intrinsic(element, "vector.reduce.add", partial)
    return on_host(b, result, lambda: total(b, [lane(b, *each) for each in sources]))


@statement(2, "vectors intrinsics")
def scan_mask(b: Builder) -> Value:
    of = choose.vector_of(b, short_integer(b))
    x, rest, mask = operand(b, of), operand(b, of), operand(b, shaped(of, I1))
    none_set = operand(b, of.element)

    def first_set() -> Value:
        index = integer(I32, of.lanes)
        for i in reversed(range(of.lanes)):
            index = b.select(lane(b, mask, i), integer(I32, i), index)
        return index

    def last_active() -> Value:
        found = none_set
        for i in range(of.lanes):
            found = b.select(lane(b, mask, i), lane(b, x, i), found)
        return found

    def compress() -> Value:
        packed, count = rest, integer(I32, 0)
        for i in range(of.lanes):
            grown = b.op(of, f"insertelement {packed}, {lane(b, x, i)}, {count}")
            packed = b.select(lane(b, mask, i), grown, packed)
            count = b.binary("add", count, b.cast("zext", lane(b, mask, i), I32))
        return packed

    if b.chance(0.3):
        return on_host(b, b.intrinsic(I32, "experimental.cttz.elts", mask, "i1 false"), first_set)
    if b.chance(0.5) and of.lanes <= 16:
        return on_host(b, b.intrinsic(of, "experimental.vector.compress", x, mask, rest), compress)
    name = "experimental.vector.extract.last.active"
    return on_host(b, b.intrinsic(of.element, name, x, mask, none_set), last_active)


@statement(1, "vectors intrinsics")
def count_lanes(b: Builder) -> Value:
    of = choose.vector_of(b, I32)
    steps = b.intrinsic(of, "stepvector")
    keep(
        b, on_host(b, steps, lambda: from_lanes(b, of, [integer(I32, i) for i in range(of.lanes)]))
    )
    first, end = below(b, 8), b.binary("add", below(b, 16), 1)

    def is_active(i: int) -> Value:
        return b.compare("icmp ult", b.binary("add", first, i), end)

    mask = b.intrinsic(shaped(of, I1), "get.active.lane.mask", first, end)
    return on_host(b, mask, lambda: from_lanes(b, mask.type, list(map(is_active, range(of.lanes)))))
