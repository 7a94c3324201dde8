"""Statements on integers of any width, scalar and in vectors."""

from generator import choose
from generator.builder import Builder, Value, integer, statement
from generator.reference import lane_by_lane, on_host
from generator.types import I1, I32, Int, Struct, Type, lanes_of, shaped, width
from generator.values import below, operand, resize


def operands(b: Builder, count: int, min_bits: int = 1, max_bits: int = 1024) -> list[Value]:
    of = choose.such_that(b, choose.int_type, lambda t: min_bits <= width(t) <= max_bits)
    return [operand(b, of) for _ in range(count)]


def int_scalar_for(b: Builder, like: Type, min_bits: int = 1) -> Int:
    """Keeps a vector of the same length within bounds."""
    limit = choose.MAX_VECTOR_BITS // lanes_of(like)
    return Int(max(min(choose.int_scalar(b).bits, limit), min_bits))


def shift_amount(b: Builder, of: Type) -> Value:
    return below(b, width(of), of)


def shift_right(b: Builder, value: Value, signed: bool, count: int) -> Value:
    return b.binary("ashr" if signed else "lshr", value, count)


@statement(12)
def arithmetic(b: Builder) -> Value:
    return b.binary(b.pick("add add sub sub mul mul and or xor"), *operands(b, 2))


@statement(6)
def shift(b: Builder) -> Value:
    (x,) = operands(b, 1)
    return b.binary(b.pick("shl lshr ashr"), x, shift_amount(b, x.type))


@statement(6)
def divide(b: Builder) -> Value:
    signed = b.chance(0.5)
    x, y = operands(b, 2, min_bits=1 + signed)
    undefined = b.compare("icmp eq", y, 0)
    if signed:
        least = b.compare("icmp eq", x, 1 << width(x.type) - 1)
        undefined = b.binary("or", undefined, b.binary("and", least, b.compare("icmp eq", y, -1)))
    y = b.select(undefined, integer(y.type, 1), y)
    return b.binary(("s" if signed else "u") + b.pick("div rem"), x, y)


@statement(4)
def flagged(b: Builder) -> Value:
    """A flag that holds for the IR's width need not hold for the width that carries it."""
    x, y = operands(b, 2, min_bits=4)
    bits, signed = width(x.type), b.chance(0.5)
    flag, half = "nsw" if signed else "nuw", (bits + 1) // 2
    match b.pick("add sub mul shl trunc exact disjoint nneg samesign"):
        case "add":
            return b.binary(
                f"add {flag}", shift_right(b, x, signed, 1), shift_right(b, y, signed, 1)
            )
        case "sub":
            large = shift_right(b, x, signed, 1) if signed else b.binary("or", x, 1 << bits - 1)
            return b.binary(f"sub {flag}", large, shift_right(b, y, signed, 1))
        case "mul":
            x, y = shift_right(b, x, signed, half), shift_right(b, y, signed, half)
            return b.binary(f"mul {flag}", x, y)
        case "shl":
            return b.binary(f"shl {flag}", shift_right(b, x, signed, half), half)
        case "trunc":
            return b.convert(f"trunc {flag}", shift_right(b, x, signed, half), Int(bits - half))
        case "exact":
            even = b.binary("mul", shift_right(b, x, signed, 3), 6)
            if b.chance(0.5):
                return b.binary("sdiv exact" if signed else "udiv exact", even, 6)
            return b.binary(b.pick("lshr ashr") + " exact", even, 1)
        case "disjoint":
            return b.binary("or disjoint", b.binary("and", x, 5), b.binary("and", y, ~5))
        case "nneg":
            return b.convert("zext nneg", b.binary("lshr", x, 1), Int(bits + 3))
    x, y = (b.binary("or", each, 1 << bits - 1) for each in (x, y))
    return b.compare("icmp samesign " + b.pick("ult sgt"), x, y)


@statement(6)
def compare(b: Builder) -> Value:
    x, y = operands(b, 2)
    if b.chance(0.4):
        y = b.binary("xor", x, b.random.getrandbits(1) << b.random.randrange(width(x.type)))
    return b.compare("icmp " + b.pick("eq ne ult ule ugt uge slt sle sgt sge"), x, y)


@statement(6)
def change_width(b: Builder) -> Value:
    (x,) = operands(b, 1)
    return resize(b, x, int_scalar_for(b, x.type), b.pick("zext sext"))


@statement(6, "intrinsics")
def count_or_reorder_bits(b: Builder) -> Value:
    (x,) = operands(b, 1)
    name = b.pick("ctpop ctlz cttz abs bitreverse" + " bswap bswap" * (width(x.type) % 16 == 0))
    return b.intrinsic(x.type, name, x, *["i1 false"] * (name in ("ctlz", "cttz", "abs")))


@statement(6, "intrinsics")
def saturate_or_bound(b: Builder) -> Value:
    x, y = operands(b, 2)
    name = b.pick("s u") + b.pick("min max add.sat sub.sat shl.sat")
    return b.intrinsic(x.type, name, x, shift_amount(b, x.type) if "shl" in name else y)


@statement(5, "intrinsics")
def with_overflow(b: Builder) -> Value:
    x, y = operands(b, 2, max_bits=256)
    name = b.pick("s u") + b.pick("add sub mul") + ".with.overflow"
    if "mul" in name and width(x.type) > 1:
        count = b.random.randrange(1, width(x.type))
        x = shift_right(b, x, name[0] == "s", count)
        y = shift_right(b, y, name[0] == "s", width(x.type) - count) if b.chance(0.3) else y
    return b.intrinsic(Struct((x.type, shaped(x.type, I1))), name, x, y)


@statement(3, "intrinsics")
def funnel_shift(b: Builder) -> Value:
    x, y, amount = operands(b, 3)
    name, y, bits = b.pick("fshl fshr"), x if b.chance(0.3) else y, width(x.type)

    def by_shifts() -> Value:
        count = b.binary("urem", amount, bits)
        rest = b.binary("sub", integer(x.type, bits), count)
        left, right = (count, rest) if name == "fshl" else (rest, count)
        joined = b.binary("or", b.binary("shl", x, left), b.binary("lshr", y, right))
        return b.select(b.compare("icmp eq", count, 0), x if name == "fshl" else y, joined)

    result = b.intrinsic(x.type, name, x, y, amount)
    return on_host(b, result, by_shifts) if bits > 128 else result


@statement(2, "intrinsics")
def three_way_compare(b: Builder) -> Value:
    x, y = operands(b, 2)
    return b.intrinsic(shaped(x.type, int_scalar_for(b, x.type, 2)), b.pick("scmp ucmp"), x, y)


@statement(1, "intrinsics")
def carryless_multiply(b: Builder) -> Value:
    of = Int(min(choose.int_scalar(b).bits, 70))
    return b.intrinsic(of, "clmul", operand(b, of), operand(b, of))


@statement(3, "intrinsics")
def fixed_point(b: Builder) -> Value:
    """Results are exact, since the direction of rounding is left open."""
    x, y = operands(b, 2, min_bits=6, max_bits=64)
    bits, signed, saturates = width(x.type), b.chance(0.5), b.chance(0.5)
    half = (bits + 1) // 2
    scale = b.random.randrange(bits - 1 if saturates else bits - half - 1)
    name = b.pick("mul div")
    if name == "div" or not saturates:
        x, y = shift_right(b, x, signed, half), shift_right(b, y, signed, half)
    if name == "div":
        y = b.binary("or", y, 1)
        x = b.binary("mul", x, y)
    else:
        x = b.binary("and", x, -1 << scale)
    name = f"{'s' if signed else 'u'}{name}.fix{'.sat' * saturates}"

    def compute(x: Value, y: Value) -> Value:
        return b.intrinsic(x.type, name, x, y, integer(I32, scale))

    return on_host(b, compute(x, y), lambda: lane_by_lane(b, x.type, compute, x, y))


@statement(2, "intrinsics")
def hint(b: Builder) -> Value:
    x = operand(b, choose.int_scalar(b))
    match b.pick("assume expect probability nothing"):
        case "assume":
            b.effect("assume", b.compare("icmp ne", b.binary("or", x, 1), 0))
        case "expect":
            return b.intrinsic(x.type, "expect", x, integer(x.type, 0))
        case "probability":
            likely = integer(x.type, 1)
            return b.intrinsic(x.type, "expect.with.probability", x, likely, "double 0.75")
        case _:
            b.effect(b.pick("donothing sideeffect"))
    return x
