"""Atomic statements. One work-item runs them, so their results are fixed."""

from generator import choose
from generator.builder import OUT, Builder, Value, integer, statement
from generator.floats import without_negative_zero
from generator.types import (
    FLOAT,
    GENERIC,
    GLOBAL,
    I1,
    I8,
    I16,
    I32,
    I64,
    LOCAL,
    Pointer,
    Struct,
    Type,
    size_of,
)
from generator.values import SCRATCH_AT, below, condition, keep, object_in, operand, tame

INTEGER_OPERATIONS = (
    "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat"
)
FLOAT_OPERATIONS = "xchg fadd fsub fmax fmin fmaximum fminimum"
ORDERINGS = "monotonic acquire release acq_rel seq_cst"


def ordering(b: Builder, choices: str) -> str:
    scope = f'syncscope("{b.pick("singlethread subgroup workgroup device")}")'
    return b.maybe(scope, 0.6) + b.pick(choices)


def atomic_integer(b: Builder) -> Type:
    return b.random.choice([I8, I16, I32, I32, *[I64] * b.has("atomics-64")])


def cell(b: Builder, of: Type) -> tuple[Value, int]:
    base = object_in(b, b.random.choice([GLOBAL, LOCAL]))
    if b.has("generic-pointers") and b.chance(0.3):
        base = b.convert("addrspacecast", base, Pointer(GENERIC))
    return b.gep(of, base, below(b, 16)), size_of(of)


def update(b: Builder, name: str, place: Value, value: Value, align: int) -> Value:
    return b.op(
        value.type, f"atomicrmw {name} {place}, {value} {ordering(b, ORDERINGS)}, align {align}"
    )


@statement(5, "atomics")
def update_integer(b: Builder) -> Value:
    of = atomic_integer(b)
    place, align = cell(b, of)
    return update(b, b.pick(INTEGER_OPERATIONS), place, operand(b, of), align)


@statement(3, "atomics floats")
def update_float(b: Builder) -> Value:
    of = choose.float_scalar(b)
    of = of if of.bits < 64 or b.has("atomics-64") else FLOAT
    place, align = cell(b, of)
    b.store(operand(b, of), place, align)
    old = update(b, b.pick(FLOAT_OPERATIONS), place, operand(b, of), align)
    b.store(tame(b, without_negative_zero(b, b.load(of, place, align))), place, align)
    return old


@statement(3, "atomics")
def load_store_or_fence(b: Builder) -> Value | None:
    of = FLOAT if b.has("floats") and b.chance(0.2) else atomic_integer(b)
    place, align = cell(b, of)
    if b.chance(0.3):
        b.emit("fence " + ordering(b, "acquire release acq_rel seq_cst"))
    if b.chance(0.5):
        order = ordering(b, "unordered monotonic acquire seq_cst")
        return b.op(of, f"load atomic {of}, {place} {order}, align {align}")
    order = ordering(b, "unordered monotonic release seq_cst")
    b.emit(f"store atomic {operand(b, of)}, {place} {order}, align {align}")
    return None


def exchange(b: Builder, place: Value, expected: Value, new: Value, align: int) -> Value:
    """A weak exchange is tried until it succeeds or finds another value."""
    orders = f"{ordering(b, ORDERINGS)} {b.pick('monotonic acquire seq_cst')}"
    result, rest = Struct((new.type, I1)), f"{place}, {expected}, {new} {orders}, align {align}"
    # On Vulkan a pointer in a buffer counts as the kernel's own only until the block ends.
    if b.chance(0.6) or isinstance(new.type, Pointer):
        return b.op(result, f"cmpxchg {rest}")
    loop, after = b.new_block(), b.new_block()
    b.jump(loop)
    b.block = loop
    pair = b.op(result, f"cmpxchg weak {rest}")
    differs = b.compare("icmp ne", b.op(new.type, f"extractvalue {pair}, 0"), expected)
    b.branch(b.binary("or", differs, b.op(I1, f"extractvalue {pair}, 1")), after, loop)
    b.block = after
    return pair


@statement(3, "atomics")
def exchange_integer(b: Builder) -> Value:
    of = atomic_integer(b)
    place, align = cell(b, of)
    expected = b.select(condition(b), b.load(of, place, align), operand(b, of))
    return exchange(b, place, expected, operand(b, of), align)


@statement(1, "atomics atomics-64 pointers pointers-in-buffers")
def exchange_pointer(b: Builder) -> Value:
    of, slot = choose.pointer_scalar(b), b.offset(OUT, SCRATCH_AT)
    first, second = operand(b, of), operand(b, of)
    b.emit(f"store atomic {first}, {slot} monotonic, align 8")
    exchanged = exchange(b, slot, b.select(condition(b), first, second), operand(b, of), 8)
    result = update(b, "xchg", slot, second, 8)
    b.store(integer(I64, 0), slot, 8)
    keep(b, exchanged)
    return result
