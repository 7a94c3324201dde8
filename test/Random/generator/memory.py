"""Statements on memory and pointers."""

from generator import choose
from generator.builder import OUT, Builder, Value, integer, statement
from generator.reference import load_any
from generator.types import (
    GENERIC,
    GLOBAL,
    I1,
    I8,
    I16,
    I32,
    I64,
    LOCAL,
    PRIVATE,
    Array,
    Int,
    Pointer,
    Struct,
    Type,
    Vector,
    has_pointer,
    is_dense,
    leaves,
    shaped,
    size_of,
    stored_bytes,
    total_bits,
)
from generator.values import (
    OBJECT_SIZE,
    ROOM,
    SCRATCH_AT,
    below,
    condition,
    index_type,
    object_in,
    operand,
)

STRIDES: list[Type] = [I8, I8, I16, I32, I64, Array(3, I8), Array(3, I32), Vector(4, I32)]


def any_pointer(b: Builder) -> Value:
    return operand(b, choose.pointer_scalar(b))


def address(
    b: Builder, size: int, base: Value | None = None, room: int = ROOM
) -> tuple[Value, int]:
    """Somewhere to put `size` bytes, and its alignment."""
    base = base or any_pointer(b)
    unit = b.random.choice(STRIDES)
    step = size_of(unit)
    places = min((room - size) // step + 1, 64)
    index = below(b, places, index_type(b))
    if b.chance(0.2):  # a negative index
        base, index = (
            b.offset(base, step * (places - 1)),
            b.binary("sub", integer(index.type, 0), index),
        )
    return b.gep(unit, base, index), min(step & -step, b.program.pointer_align)


def fitting_number(b: Builder) -> Type:
    return choose.such_that(b, choose.number_type, lambda t: stored_bytes(t) <= ROOM)


@statement(10, "pointers")
def access_bytes(b: Builder) -> Value | None:
    """Objects are only bytes, so this puns types."""
    of = fitting_number(b)
    place, align = address(b, stored_bytes(of))
    volatile = b.maybe("volatile", 0.1)
    if is_dense(of) and b.chance(0.5):
        return load_any(b, of, place, align, volatile)
    b.store(operand(b, of), place, align, volatile)
    if is_dense(of):
        return None
    # The spare bits of the last byte are undefined, and have to be overwritten.
    result = load_any(b, of, place, align)
    b.store(integer(I8, 0x5A), b.offset(place, total_bits(of) // 8))
    return result


@statement(5, "pointers aggregates")
def access_laid_out(b: Builder) -> Value | None:
    of = choose.portable_aggregate(b, ROOM // 2)
    place, align = address(b, 2 * size_of(of))
    if leaves(of) and b.chance(0.5):
        path, leaf = b.random.choice(leaves(of))
        member = b.gep(of, place, below(b, 2), *(integer(I32, index) for index in path))
        if b.chance(0.5):
            return b.load(leaf, member)
        b.store(operand(b, leaf), member)
    elif is_dense(of) and b.chance(0.6):
        b.store(operand(b, of), place, align)
    else:
        return b.load(of, place, align)
    return None


def slot_type(b: Builder) -> Type:
    return choose.such_that(
        b, choose.any_type, lambda t: b.has("stored-pointers") or not has_pointer(t)
    )


@statement(6)
def through_variable(b: Builder) -> Value:
    """Any value, pointers too, comes back from an array as it went in."""
    of, length = slot_type(b), b.random.randint(1, 3)
    array = Array(length, of)
    if b.chance(0.2):
        variable = b.op(Pointer(PRIVATE), f"alloca {of}, i32 {length}, align 16")
    else:
        variable = b.alloca(array)
    scoped = b.has("intrinsics") and b.chance(0.3)
    if scoped:
        b.effect("lifetime.start", variable)
    for index in [*(integer(I32, i) for i in range(length)), below(b, length)]:
        b.store(operand(b, of), b.gep(array, variable, "i32 0", index))
    source = variable
    if b.chance(0.3):
        source = b.alloca(array)
        size = f"i32 ptrtoint (ptr getelementptr ({array}, ptr null, i32 1) to i32)"
        b.effect("memcpy", source, variable, size, "i1 false")
    element = b.gep(of, source, below(b, length))
    if leaves(of) and b.chance(0.4):
        path, leaf = b.random.choice(leaves(of))
        element, of = b.gep(of, element, "i32 0", *(integer(I32, i) for i in path)), leaf
    result = load_any(b, of, element)
    if scoped:
        b.effect("lifetime.end", variable)
    return result


@statement(2, "pointers pointers-in-buffers")
def through_buffer(b: Builder) -> Value:
    pointer, slot = any_pointer(b), b.offset(OUT, SCRATCH_AT)
    b.store(pointer, slot, 8, "volatile ")
    result = b.load(pointer.type, slot, 8, "volatile ")
    b.store(integer(I64, 0), slot, 8)
    return result


@statement(3, "pointers")
def compare_pointers(b: Builder) -> Value:
    x = any_pointer(b)
    match b.pick("equal null order distance"):
        case "equal":
            return b.compare("icmp " + b.pick("eq ne"), x, operand(b, x.type))
        case "null":
            null = Value(x.type, "null")
            return b.compare("icmp " + b.pick("eq ne"), b.select(condition(b), x, null), null)
        case "order":
            first, second = address(b, 1, x)[0], address(b, 1, x)[0]
            return b.compare("icmp " + b.pick("ult ule ugt uge eq"), first, second)
    of = b.random.choice([I16, I32, I64])
    return b.binary("sub", b.cast("ptrtoint", address(b, 1, x)[0], of), b.cast("ptrtoint", x, of))


@statement(3, "pointers vectors pointer-vectors")
def lanes_of_pointers(b: Builder) -> Value:
    of = choose.vector_of(b, choose.pointer_scalar(b))
    bases, record = operand(b, of), Struct((I8, Array(4, I16)), b.chance(0.5))
    indices = [below(b, 4, shaped(of, I32) if b.chance(0.5) else I32) for _ in range(2)]
    moved = b.gep(record, bases, indices[0], "i32 1", indices[1])
    if b.chance(0.3):
        return b.compare("icmp eq", bases, operand(b, of))
    if b.chance(0.5):
        return b.binary("sub", b.convert("ptrtoint", moved, I16), b.convert("ptrtoint", bases, I16))
    return b.load(I16, b.op(of.element, f"extractelement {moved}, {below(b, of.lanes)}"))


@statement(1, "pointers intrinsics")
def fill_with_pattern(b: Builder) -> None:
    pattern = operand(b, Int(b.random.choice([8, 16, 32, 64, 128])))
    place, _ = address(b, 4 * size_of(pattern.type))
    b.effect("experimental.memset.pattern", place, pattern, below(b, 5, I64), "i1 false")


@statement(2, "pointers integer-pointers")
def through_integer(b: Builder) -> Value:
    pointer = any_pointer(b)
    moved = b.binary("add", b.cast("ptrtoint", pointer, I64), below(b, ROOM, I64))
    return b.load(I8, b.cast("inttoptr", moved, pointer.type))


@statement(1, "pointers generic-pointers")
def through_generic(b: Builder) -> Value:
    of = Pointer(b.random.choice([PRIVATE, GLOBAL, LOCAL]))
    x, y = (b.cast("addrspacecast", operand(b, of), Pointer(GENERIC)) for _ in range(2))
    return b.cast("addrspacecast", b.select(condition(b), x, y), of)


@statement(1, "pointers intrinsics")
def mask_pointer(b: Builder) -> Value:
    base = object_in(b, choose.pointer_scalar(b).space)
    inside = b.gep(I8, base, below(b, OBJECT_SIZE - ROOM))
    return b.intrinsic(base.type, "ptrmask", inside, integer(Int(b.program.pointer_bits), -16))


@statement(5, "pointers intrinsics")
def copy_or_fill(b: Builder) -> None:
    name, limit = b.pick("memcpy memcpy.inline memmove memmove memset memset.inline"), ROOM // 2
    of = b.random.choice([I32, I64])
    size = integer(of, b.random.randrange(limit)) if "inline" in name else below(b, limit, of)
    base, volatile = any_pointer(b), integer(I1, b.chance(0.1))
    target, align = address(b, limit, base)
    aligned = f"{target.type} align {align} {target.name}"
    if name.startswith("memset"):
        b.effect(name, aligned, operand(b, I8), size, volatile)
    elif name == "memmove":
        source, _ = address(b, limit, base if b.chance(0.5) else None)
        b.effect(name, aligned, source, size, volatile)
    else:  # by way of a variable, so that nothing overlaps
        between = b.alloca(Array(limit // 4, I32))
        b.effect(name, between, address(b, limit)[0], size, volatile)
        b.effect(name, aligned, between, size, volatile)


@statement(4, "pointers vectors intrinsics")
def masked(b: Builder) -> Value | None:
    element = (
        choose.float_scalar(b)
        if b.has("floats") and b.chance(0.3)
        else b.random.choice([I8, I16, I32, I64])
    )
    of = choose.vector_of(b, element)
    data, mask = operand(b, of), operand(b, shaped(of, I1))
    load, store = b.pick("load,store expandload,compressstore gather,scatter").split(",")
    base = operand(b, Pointer(PRIVATE)) if load == "expandload" else None  # its only signature
    place, _ = address(b, stored_bytes(of), base)
    if load == "gather":
        lanes = b.gep(element, place, below(b, of.lanes, shaped(of, I32)))
        assert isinstance(place.type, Pointer)
        place = Value(shaped(of, place.type), lanes.name)
    where = f"{place.type} align 1 {place.name}"
    if b.chance(0.5):
        return b.intrinsic(of, f"masked.{load}", where, mask, data)
    b.effect(f"masked.{store}", data, where, mask)
    return None


@statement(2, "pointers control-flow")
def walk(b: Builder) -> Value:
    """A loop that steps a pointer until it meets another."""
    of = b.random.choice([I8, I16, I32, I64])
    start, addend = any_pointer(b), operand(b, of)
    end = b.gep(of, start, b.binary("add", below(b, 8), 1))
    before, loop, after = b.block, b.new_block(), b.new_block()
    b.jump(loop)
    b.block, cursor = loop, b.new_value(start.type)
    align = min(size_of(of), b.program.pointer_align)
    item = b.binary("add", b.load(of, cursor, align), addend)
    b.store(item, cursor, align)
    following = b.gep(of, cursor, "i32 1")
    b.branch(b.compare("icmp " + b.pick("ne ult"), following, end), loop, after)
    incoming = f"[{start.name}, %{before.label}], [{following.name}, %{loop.label}]"
    loop.lines.insert(0, f"{cursor.name} = phi {cursor.type} {incoming}")
    b.block = after
    return item
