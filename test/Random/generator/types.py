"""LLVM's types, and their layout on spirv64."""

from dataclasses import dataclass

PRIVATE, GLOBAL, CONSTANT, LOCAL, GENERIC = range(5)


@dataclass(frozen=True)
class Int:
    bits: int

    def __str__(self) -> str:
        return f"i{self.bits}"


@dataclass(frozen=True)
class Float:
    name: str
    bits: int
    fraction_bits: int

    def __str__(self) -> str:
        return self.name

    @property
    def max_exponent(self) -> int:
        return (1 << self.bits - self.fraction_bits - 2) - 1


@dataclass(frozen=True)
class Pointer:
    space: int
    bits = 64

    def __str__(self) -> str:
        return f"ptr addrspace({self.space})" if self.space else "ptr"


Scalar = Int | Float | Pointer


@dataclass(frozen=True)
class Vector:
    lanes: int
    element: Scalar

    def __str__(self) -> str:
        return f"<{self.lanes} x {self.element}>"


@dataclass(frozen=True)
class Array:
    length: int
    element: "Type"

    def __str__(self) -> str:
        return f"[{self.length} x {self.element}]"

    @property
    def members(self) -> tuple["Type", ...]:
        return (self.element,) * self.length


@dataclass(frozen=True)
class Struct:
    members: tuple["Type", ...]
    packed: bool = False

    def __str__(self) -> str:
        return self.enclose(", ".join(map(str, self.members)))

    def enclose(self, text: str) -> str:
        return f"<{{{text}}}>" if self.packed else f"{{{text}}}"


Type = Scalar | Vector | Array | Struct

I1, I8, I16, I32, I64 = (Int(bits) for bits in (1, 8, 16, 32, 64))
HALF, BFLOAT = Float("half", 16, 10), Float("bfloat", 16, 7)
FLOAT, DOUBLE = Float("float", 32, 23), Float("double", 64, 52)


def scalar_of(of: Type) -> Type:
    return of.element if isinstance(of, Vector) else of


def float_of(of: Type) -> Float:
    scalar = scalar_of(of)
    assert isinstance(scalar, Float)
    return scalar


def lanes_of(of: Type) -> int:
    return of.lanes if isinstance(of, Vector) else 1


def width(of: Type) -> int:
    """The bits in one lane."""
    scalar = scalar_of(of)
    assert isinstance(scalar, Scalar)
    return scalar.bits


def total_bits(of: Type) -> int:
    return width(of) * lanes_of(of)


def shaped(like: Type, element: Scalar) -> Type:
    return Vector(like.lanes, element) if isinstance(like, Vector) else element


def leaves(of: Type) -> list[tuple[tuple[int, ...], Type]]:
    """Each scalar or vector in a type, with the indices that reach it."""
    if not isinstance(of, Array | Struct):
        return [((), of)]
    return [((i, *path), leaf) for i, each in enumerate(of.members) for path, leaf in leaves(each)]


def has_pointer(of: Type) -> bool:
    return any(isinstance(scalar_of(leaf), Pointer) for _, leaf in leaves(of))


def round_up(value: int, multiple: int) -> int:
    return value + -value % multiple


def stored_bytes(of: Type) -> int:
    if isinstance(of, Array | Struct):
        return size_of(of)
    return round_up(total_bits(of), 8) // 8


def align_of(of: Type) -> int:
    if isinstance(of, Array):
        return align_of(of.element)
    if isinstance(of, Struct):
        return 1 if of.packed else max(map(align_of, of.members), default=1)
    natural = 1 << (stored_bytes(of) - 1).bit_length()
    return natural if isinstance(of, Vector) else min(natural, 8)


def size_of(of: Type) -> int:
    if isinstance(of, Array):
        return of.length * size_of(of.element)
    if not isinstance(of, Struct):
        return round_up(stored_bytes(of), align_of(of))
    size = 0
    for member in of.members:
        size = round_up(size, 1 if of.packed else align_of(member)) + size_of(member)
    return round_up(size, align_of(of))


def is_dense(of: Type) -> bool:
    """Whether a store of the type defines every bit that it touches."""
    return sum(total_bits(leaf) for _, leaf in leaves(of)) == 8 * stored_bytes(of)
