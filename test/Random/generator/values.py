"""Supplies operands and observes results. Two rules let any value flow anywhere:

- A pointer has ROOM initialised, writable bytes after it, aligned to the program's pointer_align.
- A float outside an aggregate is tame: its bits follow from the IR, so its only NaN is one pattern.
"""

import random

from generator import choose
from generator.builder import IN, OUT, STATEMENTS, Builder, Value, integer, listed
from generator.types import (
    FLOAT,
    GENERIC,
    GLOBAL,
    I1,
    I8,
    I16,
    I32,
    LOCAL,
    PRIVATE,
    Array,
    Float,
    Int,
    Pointer,
    Struct,
    Type,
    Vector,
    align_of,
    has_pointer,
    leaves,
    round_up,
    scalar_of,
    shaped,
    size_of,
    stored_bytes,
    width,
)

OBJECT_SIZE, ROOM = 256, 144
OBJECTS = ("stack0", "stack1", "local0", "local1", "global", "in", "out")
# `out` holds the observed values, a scratch slot, and then the last contents of each object.
BUFFER_SIZE = 4096
OBJECTS_AT = BUFFER_SIZE - OBJECT_SIZE * len(OBJECTS)
SCRATCH_AT = OBJECTS_AT - 16
OBJECT_ELEMENTS: list[Type] = [I8, I16, I32, Vector(4, FLOAT)]
MAX_DEPTH = 2


def place_of(name: str) -> int:
    return OBJECTS_AT + OBJECT_SIZE * OBJECTS.index(name)


def memory_object(b: Builder, name: str) -> Value:
    """The kernel defines, fills and observes each object that has been asked for."""
    program = b.program
    if name not in program.objects:
        space = {"stack": PRIVATE, "local": LOCAL}.get(name[:-1], GLOBAL)
        symbol = f"%{name}" if space == PRIVATE else program.symbol(name)
        element = random.Random(symbol + str(program.seed)).choice(OBJECT_ELEMENTS)
        contents = Array(OBJECT_SIZE // size_of(element), element)
        program.objects[name] = Value(Pointer(space), symbol), contents
    if name in ("in", "out"):
        return b.offset(IN if name == "in" else OUT, place_of(name))
    return program.objects[name][0]


def object_in(b: Builder, space: int) -> Value:
    if space == GENERIC:
        named = object_in(b, b.random.choice([PRIVATE, GLOBAL, LOCAL]))
        return b.convert("addrspacecast", named, Pointer(GENERIC))
    names = {
        PRIVATE: "stack0 stack1" if b.is_kernel else "stack0",
        LOCAL: "local0 local1",
        GLOBAL: "in out global" if b.has("mutable-globals") else "in out",
    }
    return memory_object(b, b.pick(names[space]))


def load_input(b: Builder, of: Type) -> Value:
    align = min(align_of(of), 16)
    at = b.random.randrange(0, OBJECTS_AT - stored_bytes(of), align)
    return b.load(of, b.offset(IN, at), align)


def never(b: Builder) -> Value:
    """False, though no compiler can tell."""
    return b.compare("icmp eq", b.load(I32, IN, 4), 0x12345678)


def resize(b: Builder, value: Value, to: Int, extension: str = "zext") -> Value:
    return b.convert("trunc" if to.bits < width(value.type) else extension, value, to)


def below(b: Builder, limit: int, of: Type = I32) -> Value:
    """A number from 0 to limit - 1."""
    if b.chance(0.3) and not isinstance(of, Vector):
        return integer(of, b.random.randrange(limit))
    if limit & limit - 1 == 0:
        return b.binary("and", operand(b, of), limit - 1)
    return b.binary("urem", operand(b, of), limit)


def index_type(b: Builder) -> Int:
    return Int(max(choose.int_scalar(b).bits, 8)) if b.chance(0.6) else I32


def fresh_integer(b: Builder, of: Type) -> Value:
    bits = width(of)
    container = Int(max(8, 1 << (bits - 1).bit_length()) if bits <= 64 else round_up(bits, 8))
    value = resize(b, load_input(b, shaped(of, container)), Int(bits))
    if b.chance(0.3):
        return b.binary(b.pick("lshr ashr ashr shl"), value, b.random.randrange(bits))
    return value


def fresh_float(b: Builder, of: Type) -> Value:
    if b.has("special-floats") and b.chance(0.4):
        return tame(b, load_input(b, of))
    whole = b.cast("sitofp", load_input(b, shaped(of, I16)), of)
    return tame(b, b.binary("fmul", whole, choose.power_of_two(of, -b.random.randint(8, 11))))


def fresh_pointer(b: Builder, of: Type, space: int) -> Value:
    if space == GENERIC and b.chance(0.7):
        named = shaped(of, Pointer(b.random.choice([PRIVATE, GLOBAL, LOCAL])))
        return b.cast("addrspacecast", operand(b, named), of)
    base, step = object_in(b, space), b.program.pointer_align
    if space in (LOCAL, GENERIC) and not b.has("constant-local-pointers"):
        zero = b.select(never(b), integer(I32, 16), integer(I32, 0))
        base = b.op(base.type, f"getelementptr i8, {base}, {zero}")
    if of == base.type and b.chance(0.25):
        return base
    steps = (OBJECT_SIZE - ROOM) // step + 1
    if of == base.type and base.name.startswith("@") and b.chance(0.3):
        return Value(of, f"getelementptr (i8, {base}, i32 {b.random.randrange(steps) * step})")
    return Value(of, b.gep(Array(step, I8), base, below(b, steps, shaped(of, I32))).name)


def fresh(b: Builder, of: Type) -> Value:
    match scalar_of(of):
        case Int():
            return fresh_integer(b, of)
        case Float():
            return fresh_float(b, of)
        case Pointer(space):
            return fresh_pointer(b, of, space)
    value = Value(of, "poison" if leaves(of) else "zeroinitializer")
    for path, leaf in leaves(of):
        value = b.op(of, f"insertvalue {value}, {operand(b, leaf)}, {listed(path)}")
    return value


def operand(b: Builder, of: Type) -> Value:
    known = [value for value in b.pool if value.type == of]
    if known and b.chance(0.5):
        return b.random.choice(known)
    if has_pointer(of) or b.chance(0.65):
        return fresh(b, of)
    if b.chance(0.5):
        return choose.constant(b, of)
    return b.select(never(b), Value(of, "zeroinitializer"), choose.constant(b, of))


def condition(b: Builder) -> Value:
    if b.chance(0.3):
        return operand(b, I1)
    return b.compare("icmp " + b.pick("slt ult sge ugt"), operand(b, I32), load_input(b, I32))


def tame(b: Builder, value: Value) -> Value:
    of = value.type
    if not isinstance(scalar_of(of), Float):
        return value
    if b.has("special-floats"):
        return b.select(b.compare("fcmp uno", value, value), choose.not_a_number(of), value)
    # No zero, and no result of two of these overflows or is subnormal.
    size = b.intrinsic(of, "fabs", value)
    large = b.compare("fcmp oge", size, choose.power_of_two(of, -4))
    small = b.compare("fcmp ole", size, choose.power_of_two(of, 7))
    return b.select(b.binary("and", large, small), value, choose.power_of_two(of, 1))


def observe(b: Builder, value: Value) -> None:
    """Adds the value to its own place in `out`; for a pointer, changes what it points at."""
    of = value.type
    if isinstance(of, Array | Struct):
        for path, leaf in leaves(of):
            observe(b, b.op(leaf, f"extractvalue {value}, {listed(path)}"))
    elif isinstance(of, Pointer):
        accumulate(b, integer(I8, b.random.randrange(1, 256)), value, 1)
    elif isinstance(of, Vector) and isinstance(of.element, Pointer):
        for lane in {0, of.lanes - 1, b.random.randrange(of.lanes)}:
            observe(b, b.op(of.element, f"extractelement {value}, i32 {lane}"))
    else:
        bits = b.convert("bitcast", value, Int(width(of)))
        whole = Int(
            max(8, 1 << (width(of) - 1).bit_length()) if width(of) < 64 else round_up(width(of), 8)
        )
        value = b.convert(b.pick("zext sext"), bits, whole)
        align, size = min(align_of(value.type), 16), stored_bytes(value.type)
        at = round_up(b.program.observed_bytes, align)
        at = at if at + size <= SCRATCH_AT else 0
        b.program.observed_bytes = at + size
        accumulate(b, value, b.offset(OUT, at), align)


def accumulate(b: Builder, value: Value, address: Value, align: int) -> None:
    b.store(b.binary("add", b.load(value.type, address, align), value), address, align)


def keep(b: Builder, value: Value) -> None:
    value = tame(b, value)
    b.pool.append(value)
    observe(b, value)


def add_statements(b: Builder, count: int, place: str = "") -> None:
    program, outer = b.program, (b.path, b.random)
    may_nest = b.path.count("/") < MAX_DEPTH
    kinds = [s for s in STATEMENTS if s.needs <= program.features and (may_nest or not s.nests)]
    for index in range(count):
        b.path = f"{outer[0]}/{place}{index}"
        if b.path in program.omitted:
            continue
        program.statements.append(b.path)
        b.random = random.Random(f"{program.seed}{b.path}")
        (kind,) = b.random.choices(kinds, [kind.weight for kind in kinds])
        b.emit(f"; {kind.make.__name__}")
        if result := kind.make(b):
            keep(b, result)
    b.path, b.random = outer
