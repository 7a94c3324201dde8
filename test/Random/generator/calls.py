"""Calls: direct, indirect and variadic. OpenCL and Vulkan both forbid recursion."""

from collections.abc import Sequence

from generator import choose
from generator.builder import IN, OUT, Builder, Value, listed, statement
from generator.control import give_result
from generator.memory import slot_type
from generator.reference import has_packed_lanes, load_any
from generator.types import CONSTANT, DOUBLE, I32, I64, PRIVATE, Array, Pointer, Type, Vector
from generator.values import add_statements, below, condition, keep, memory_object, observe, operand


def context(b: Builder) -> list[Value]:
    """What every function needs in order to find operands."""
    return [IN, OUT, *([memory_object(b, "stack0")] if b.has("pointers") else [])]


def begin(
    b: Builder, types: Sequence[Type], returns: Type | None, tag: str = ""
) -> tuple[Builder, list[Value]]:
    callee = Builder(b.program, b.path + tag, returns)
    return callee, [callee.new_value(of) for of in types]


def finish(callee: Builder, name: str, parameters: Sequence[object]) -> None:
    give_result(callee)
    linkage, attribute = callee.maybe("internal", 0.8), callee.maybe("noinline", 0.6)
    signature = f"{callee.returns or 'void'} {name}({listed([*context(callee), *parameters])})"
    convention = "" if "..." in parameters else "spir_func "
    callee.define(f"{linkage}{convention}{signature} {attribute}")


def helper(b: Builder, types: Sequence[Type], returns: Type | None, tag: str = "") -> str:
    name, (callee, parameters) = b.program.symbol("helper"), begin(b, types, returns, tag)
    for parameter in parameters:
        keep(callee, parameter)
    add_statements(callee, callee.random.randrange(3))
    finish(callee, name, parameters)
    return name


def call(b: Builder, name: str, returns: Type | None, arguments: Sequence[object]) -> Value | None:
    text = f"call spir_func {returns or 'void'} {name}({listed([*context(b), *arguments])})"
    if returns:
        return b.op(returns, text)
    b.emit(text)
    return None


def signature(b: Builder) -> tuple[list[Type], Type | None]:
    parameters = [choose.any_type(b) for _ in range(b.random.randrange(3))]
    returns = b.random.choice([*parameters, choose.any_type(b)])
    # The host returns a long value through memory, from where it cannot load packed lanes.
    too_long = has_packed_lanes(returns) and (not isinstance(returns, Vector) or returns.lanes > 4)
    return parameters, None if too_long or b.chance(0.2) else returns


@statement(5, "calls", nests=True)
def direct_call(b: Builder) -> Value | None:
    types, returns = signature(b)
    name = helper(b, types, returns)
    if b.chance(0.4) and (first := call(b, name, returns, [operand(b, of) for of in types])):
        keep(b, first)
    return call(b, name, returns, [operand(b, of) for of in types])


@statement(2, "calls")
def call_through_memory(b: Builder) -> Value:
    """The callee changes its byval copy, which the caller must not see."""
    of, name = slot_type(b), b.program.symbol("copying")
    callee, (result, copy) = begin(b, [Pointer(PRIVATE)] * 2, None)
    callee.store(load_any(callee, of, copy), result)
    callee.store(operand(callee, of), copy, flags="volatile ")

    def passed(first: Value, second: Value) -> list[str]:
        return [f"ptr byval({of}) align 16 {second.name}", str(first)]

    finish(callee, name, passed(result, copy))
    returned, original = b.alloca(of), b.alloca(of)
    b.store(operand(b, of), original)
    call(b, name, None, passed(returned, original))
    keep(b, load_any(b, of, original))
    return load_any(b, of, returned)


@statement(3, "calls indirect-calls", nests=True)
def indirect_call(b: Builder) -> Value | None:
    types, returns = signature(b)
    targets = [Value(Pointer(PRIVATE), helper(b, types, returns, tag)) for tag in "ab"]
    if b.has("pointer-initializers") and b.chance(0.5):
        table = Value(Pointer(CONSTANT), b.program.symbol("targets"))
        b.program.definitions.append(
            f"{table.name} = internal addrspace(2) constant [2 x ptr] [{listed(targets)}]"
        )
        target = b.load(targets[0].type, b.gep(targets[0].type, table, below(b, 2)), 4)
    else:
        target = b.select(condition(b), *targets)
    observe(b, b.compare("icmp eq", target, targets[0]))
    return call(b, target.name, returns, [operand(b, of) for of in types])


@statement(2, "calls varargs")
def variadic_call(b: Builder) -> None:
    kinds: list[Type] = [I32, I64, *[DOUBLE] * (b.has("floats") and b.has("double"))]
    if b.has("pointers") and b.has("stored-pointers"):
        kinds.append(choose.pointer_scalar(b))
    types = b.random.choices(kinds, k=b.random.randrange(8))
    name, (callee, _) = b.program.symbol("variadic"), begin(b, [], None)
    cursor, copy = (callee.alloca(Array(4, I64)) for _ in range(2))  # room for the host's va_list
    callee.effect("va_start", cursor)
    for of in types:
        if callee.chance(0.2):
            callee.effect("va_copy", copy, cursor)
            observe(callee, callee.op(of, f"va_arg {copy}, {of}"))
            callee.effect("va_end", copy)
        observe(callee, callee.op(of, f"va_arg {cursor}, {of}"))
    callee.effect("va_end", cursor)
    finish(callee, name, ["..."])
    arguments = [*context(b), *(operand(b, of) for of in types)]
    b.emit(f"call void ({listed(v.type for v in context(b))}, ...) {name}({listed(arguments)})")
