"""Statements on global variables and their initialisers."""

from generator import choose
from generator.builder import Builder, Value, integer, listed, statement
from generator.reference import load_any
from generator.types import (
    CONSTANT,
    GENERIC,
    GLOBAL,
    I8,
    I32,
    PRIVATE,
    Array,
    Pointer,
    Struct,
    has_pointer,
    is_dense,
    size_of,
)
from generator.values import below, condition, observe, operand

LINKAGES = "private internal internal dso_local weak weak_odr linkonce_odr"


def storage(b: Builder) -> tuple[int, bool]:
    """An address space, and whether variables there are to be written."""
    if b.has("mutable-globals") and b.chance(0.5):
        return b.random.choice([GLOBAL, GLOBAL, PRIVATE]), True
    return b.random.choice([CONSTANT, CONSTANT, GLOBAL, PRIVATE]), False


def define(b: Builder, name: str, contents: Value, space: int, mutable: bool) -> None:
    kind = "global" if mutable else "constant"
    line = (
        f"{name} = {b.pick(LINKAGES)} addrspace({space}) {kind} {contents}{b.maybe(', align 16')}"
    )
    b.program.definitions.insert(b.random.randint(0, len(b.program.definitions)), line)


def variable(b: Builder, contents: Value, space: int, mutable: bool) -> Value:
    address = Value(Pointer(space), b.program.symbol("table"))
    name = b.program.symbol("aliased") if b.chance(0.15) else address.name
    define(b, name, contents, space, mutable)
    if name != address.name:
        b.program.definitions.append(
            f"{address.name} = internal alias {contents.type}, {address.type} {name}"
        )
    return address


@statement(5, "globals")
def table(b: Builder) -> Value:
    of = choose.such_that(b, choose.any_type, lambda t: not has_pointer(t))
    array, (space, mutable) = Array(b.random.randint(1, 5), of), storage(b)
    base = variable(b, choose.constant(b, array), space, mutable)
    if b.chance(0.3):
        base = b.select(condition(b), base, variable(b, choose.constant(b, array), space, mutable))
    if b.has("generic-pointers") and b.chance(0.3):
        base = b.cast("addrspacecast", base, Pointer(GENERIC))
    if mutable:
        b.store(operand(b, of), b.gep(of, base, below(b, array.length)))
    return load_any(b, of, b.gep(array, base, "i32 0", below(b, array.length)))


@statement(2, "globals aggregates")
def bytes_of_initializer(b: Builder) -> Value:
    of = choose.such_that(
        b, lambda b: choose.portable_aggregate(b, 128), lambda t: is_dense(t) and size_of(t) >= 4
    )
    base = variable(b, choose.constant(b, of), *storage(b))
    return b.load(I32, b.gep(I8, base, below(b, size_of(of) - 3)))


@statement(3, "globals pointer-initializers")
def linked_nodes(b: Builder) -> Value:
    """Nodes point at one another, at themselves and into one another's middles."""
    space, mutable = storage(b)
    generic = b.has("generic-pointers") and b.chance(0.4)
    own, link = Pointer(space), Pointer(GENERIC if generic else space)
    data = Array(3, choose.portable_type(b))
    node = Struct((choose.portable_type(b), link, data, link), b.chance(0.2))
    group = Array(b.random.randint(1, 2), node)
    names = [b.program.symbol("nodes") for _ in range(b.random.randint(1, 3))]

    def pointer_to(*path: int) -> Value:
        indices = listed(integer(I32, i) for i in (0, b.random.randrange(group.length), *path))
        inside = f"getelementptr ({group}, {own} {b.random.choice(names)}, {indices})"
        return Value(link, f"addrspacecast ({own} {inside} to {link})" if generic else inside)

    def initializer() -> Value:
        members = [
            choose.constant(b, node.members[0]),
            pointer_to(),
            choose.constant(b, data),
            pointer_to(2, b.random.randrange(3)),
        ]
        return Value(node, node.enclose(listed(members)))

    for name in names:
        define(
            b,
            name,
            Value(group, f"[{listed(initializer() for _ in group.members)}]"),
            space,
            mutable,
        )
    at = pointer_to()
    for _ in range(b.random.randint(1, 4)):
        at = b.load(link, b.gep(node, at, "i32 0", "i32 1"))
        observe(b, b.load(node.members[0], at))
    return b.load(data.element, b.load(link, b.gep(node, at, "i32 0", "i32 3")))
