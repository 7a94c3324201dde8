"""Plainer IR for the host, where LLVM's x86 back end crashes on or miscompiles the device's."""

from collections.abc import Callable

from generator.builder import Builder, Value, integer
from generator.types import (
    Array,
    Int,
    Struct,
    Type,
    Vector,
    lanes_of,
    leaves,
    scalar_of,
    total_bits,
    width,
)


def on_host(b: Builder, result: Value, compute: Callable[[], Value]) -> Value:
    """Gives the host another way to `result`, which the last instruction defined."""
    lines = b.block.lines
    lines[-1] += " ; device only"
    start = len(lines)
    b.emit(f"{result.name} = freeze {compute()}")
    lines[start:] = [f"; host: {line}" for line in lines[start:]]
    return result


def lane(b: Builder, value: Value, index: int) -> Value:
    if not isinstance(value.type, Vector):
        return value
    return b.op(value.type.element, f"extractelement {value}, i32 {index}")


def from_lanes(b: Builder, of: Type, lanes: list[Value]) -> Value:
    if not isinstance(of, Vector):
        return lanes[0]
    whole = Value(of, "poison")
    for index, each in enumerate(lanes):
        whole = b.op(of, f"insertelement {whole}, {each}, i32 {index}")
    return whole


def lane_by_lane(b: Builder, of: Type, compute: Callable[..., Value], *operands: Value) -> Value:
    lanes = [compute(*(lane(b, each, i) for each in operands)) for i in range(lanes_of(of))]
    return from_lanes(b, of, lanes)


def bitcast_by_shifts(b: Builder, value: Value, to: Type) -> Value:
    whole = Int(total_bits(to))
    bits, step = integer(whole, 0), width(value.type)
    for index in range(lanes_of(value.type)):
        piece = b.cast("zext", b.cast("bitcast", lane(b, value, index), Int(step)), whole)
        bits = b.binary("or", bits, b.binary("shl", piece, index * step))
    step = width(to)
    pieces = (
        b.cast("trunc", b.binary("lshr", bits, i * step), Int(step)) for i in range(lanes_of(to))
    )
    return from_lanes(b, to, [b.cast("bitcast", piece, scalar_of(to)) for piece in pieces])


def has_packed_lanes(of: Type) -> bool:
    return any(isinstance(leaf, Vector) and width(leaf) % 8 for _, leaf in leaves(of))


def load_by_shifts(b: Builder, of: Type, address: Value) -> Value:
    if isinstance(of, Vector) and has_packed_lanes(of):
        return bitcast_by_shifts(b, b.load(Int(total_bits(of)), address), of)
    if not isinstance(of, Array | Struct):
        return b.load(of, address)
    whole = Value(of, "zeroinitializer")
    for index, member in enumerate(of.members):
        part = load_by_shifts(b, member, b.gep(of, address, "i32 0", f"i32 {index}"))
        whole = b.op(of, f"insertvalue {whole}, {part}, {index}")
    return whole


def load_any(b: Builder, of: Type, address: Value, align: int = 1, flags: str = "") -> Value:
    """The host would load each lane of <8 x i3> from the first byte."""
    result = b.load(of, address, align, flags)
    if has_packed_lanes(of):
        on_host(b, result, lambda: load_by_shifts(b, of, address))
    return result
