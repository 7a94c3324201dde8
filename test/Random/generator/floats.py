"""Statements on floats: only those whose result the device must get exactly right."""

from generator import choose
from generator.builder import Builder, Value, integer, statement
from generator.integers import int_scalar_for, shift_right
from generator.reference import on_host
from generator.types import (
    BFLOAT,
    DOUBLE,
    FLOAT,
    I1,
    I8,
    I16,
    I32,
    I64,
    Int,
    Struct,
    Type,
    float_of,
    lanes_of,
    shaped,
    width,
)
from generator.values import keep, operand, resize

PREDICATES = "oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno true false"


def operands(b: Builder, count: int) -> list[Value]:
    of = choose.float_type(b)
    return [operand(b, of) for _ in range(count)]


def without_negative_zero(b: Builder, value: Value) -> Value:
    return b.binary("fadd", value, Value(value.type, "zeroinitializer"))


def is_short(of: Type) -> bool:
    """Whether the vector stays within bounds with 64-bit lanes."""
    return lanes_of(of) * 64 <= choose.MAX_VECTOR_BITS


@statement(8, "floats")
def float_arithmetic(b: Builder) -> Value:
    x, y = operands(b, 2)
    exact = "fadd fsub fmul"
    if b.has("special-floats"):
        exact += " frem fdiv" if float_of(x.type) == DOUBLE else " frem"
    return b.binary(b.pick(exact), x, y)


@statement(4, "floats")
def float_compare(b: Builder) -> Value:
    x, y = operands(b, 2)
    return b.compare("fcmp " + b.pick(PREDICATES), x, x if b.chance(0.2) else y)


@statement(3, "floats")
def change_sign(b: Builder) -> Value:
    x, y = operands(b, 2)
    match b.pick("fneg fabs copysign"):
        case "fneg":
            return b.op(x.type, f"fneg {x}")
        case "fabs":
            return b.intrinsic(x.type, "fabs", x)

    def through_float() -> Value:
        size, sign = (b.convert("fpext", each, FLOAT) for each in (x, y))
        bits = b.convert("bitcast", b.intrinsic(size.type, "copysign", size, sign), I32)
        return b.cast("bitcast", b.convert("trunc", b.binary("lshr", bits, 16), I16), x.type)

    result = b.intrinsic(x.type, "copysign", x, y)
    return on_host(b, result, through_float) if float_of(x.type) == BFLOAT else result


@statement(3, "floats")
def change_precision(b: Builder) -> Value:
    x, to = operand(b, choose.such_that(b, choose.float_type, is_short)), choose.float_scalar(b)
    if to.bits == width(x.type) == 16:
        x = b.convert("fpext", x, FLOAT)
    return b.convert("fpext" if to.bits > width(x.type) else "fptrunc", x, to)


@statement(4, "floats")
def integer_to_float(b: Builder) -> Value:
    of = choose.float_type(b)
    bits = int_scalar_for(b, of).bits
    if float_of(of) == BFLOAT or not b.has("special-floats"):
        bits = min(
            bits, 15 if width(of) == 16 else 24
        )  # the host rounds twice on the way to bfloat
    x, signed = operand(b, shaped(of, Int(bits))), b.chance(0.5)
    if bits > 128:  # the host's expansion does not overflow to infinity
        x = shift_right(b, x, signed, max(bits - float_of(of).max_exponent, 0))
    return b.cast("sitofp" if signed else "uitofp", x, of)


@statement(5, "floats")
def float_to_integer(b: Builder) -> Value:
    (x,) = operands(b, 1)
    to, signed = int_scalar_for(b, x.type), b.chance(0.5)
    name = "fptosi" if signed else "fptoui"
    of, zero = shaped(x.type, to), Value(x.type, "zeroinitializer")
    size = b.intrinsic(x.type, "fabs", x)
    fits = b.compare("fcmp olt", size, choose.power_of_two(x.type, to.bits - signed))
    if not b.has("intrinsics") or b.chance(0.5):
        return b.cast(name, b.select(fits, x if signed else size, zero), of)

    def saturate() -> Value:
        greatest = (1 << to.bits - signed) - 1
        negative = b.compare("fcmp olt", x, zero)
        limit = b.select(negative, integer(of, ~greatest), integer(of, greatest))
        result = b.select(fits, b.cast(name, x, of), limit)
        return b.select(
            b.compare("fcmp uno" if signed else "fcmp ult", x, zero), integer(of, 0), result
        )

    result = b.intrinsic(of, f"{name}.sat", x)
    return on_host(b, result, saturate) if to.bits > 64 else result


@statement(3, "floats intrinsics")
def round_to_whole(b: Builder) -> Value:
    (x,) = operands(b, 1)
    return b.intrinsic(x.type, b.pick("floor ceil trunc rint nearbyint round roundeven"), x)


@statement(1, "floats intrinsics")
def round_to_integer(b: Builder) -> Value:
    x = operand(b, DOUBLE if b.has("double") and b.chance(0.5) else FLOAT)
    fits = b.compare("fcmp olt", b.intrinsic(x.type, "fabs", x), choose.power_of_two(x.type, 30))
    x = b.select(fits, x, choose.power_of_two(x.type, -1))
    name = b.pick("lround lrint llround llrint")
    return b.intrinsic(I64 if name.startswith("ll") or b.chance(0.5) else I32, name, x)


@statement(4, "floats intrinsics")
def least_or_greatest(b: Builder) -> Value:
    x, y = operands(b, 2)
    suffix = b.pick("num imum imumnum")
    result = b.intrinsic(x.type, b.pick("min max") + suffix, x, y)
    return without_negative_zero(b, result) if suffix == "num" else result


@statement(2, "floats intrinsics special-floats")
def classify(b: Builder) -> Value:
    (x,) = operands(b, 1)
    x = (
        b.cast("bitcast", operand(b, shaped(x.type, Int(width(x.type)))), x.type)
        if b.chance(0.3)
        else x
    )
    return b.intrinsic(shaped(x.type, I1), "is.fpclass", x, integer(I32, b.random.getrandbits(10)))


@statement(2, "floats intrinsics special-floats")
def round_once(b: Builder) -> Value:
    x, y, z = operands(b, 3)
    if width(x.type) == 16:  # the host computes these in float, and rounds twice
        return on_host(
            b, b.intrinsic(x.type, b.pick("canonicalize arithmetic.fence"), x), lambda: x
        )
    if width(x.type) == 64 and b.chance(0.4):
        return b.intrinsic(x.type, "sqrt", b.intrinsic(x.type, "fabs", x))
    return b.intrinsic(x.type, "fma", x, y, z)


@statement(3, "floats intrinsics")
def split_or_scale(b: Builder) -> Value:
    of = choose.such_that(b, choose.float_type, is_short)
    x, exponents = operand(b, of), shaped(of, I32)
    name = b.pick("ldexp frexp modf")
    if name == "ldexp":
        small = operand(b, shaped(of, I8 if b.has("special-floats") else Int(3)))
        return b.intrinsic(of, name, x, resize(b, small, I32, "sext"))
    pair = b.intrinsic(Struct((of, exponents if name == "frexp" else of)), name, x)

    def through_float() -> Value:
        single = b.convert("fpext", x, FLOAT)
        members = (single.type, exponents if name == "frexp" else single.type)
        wide, result = b.intrinsic(Struct(members), name, single), Value(pair.type, "poison")
        for index, member in enumerate(members):
            part = b.op(member, f"extractvalue {wide}, {index}")
            part = part if member == exponents else b.cast("fptrunc", part, of)
            result = b.op(pair.type, f"insertvalue {result}, {part}, {index}")
        return result

    if width(of) == 16:
        on_host(b, pair, through_float)
    keep(b, b.op(of, f"extractvalue {pair}, 0"))
    if name == "modf":
        return b.op(of, f"extractvalue {pair}, 1")
    finite = b.compare("fcmp olt", b.intrinsic(of, "fabs", x), choose.power_of_two(of, 2000))
    return b.select(finite, b.op(exponents, f"extractvalue {pair}, 1"), integer(exponents, 0))
