"""A program under construction, and the registry of the statements that it is made of."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from generator.types import GLOBAL, I1, I8, Pointer, Scalar, Type, Vector, shaped, width


@dataclass(frozen=True)
class Value:
    type: Type
    name: str

    def __str__(self) -> str:
        return f"{self.type} {self.name}"


IN, OUT = Value(Pointer(GLOBAL), "%in"), Value(Pointer(GLOBAL), "%out")


@dataclass
class Program:
    """Every statement draws from its own random stream, so that leaving one out keeps the rest."""

    seed: int
    features: frozenset[str]
    omitted: frozenset[str]
    pointer_bits: int
    pointer_align: int
    definitions: list[str] = field(default_factory=list)
    objects: dict[str, tuple[Value, Type]] = field(default_factory=dict)
    statements: list[str] = field(default_factory=list)
    symbols: int = 0
    observed_bytes: int = 0

    def symbol(self, stem: str) -> str:
        self.symbols += 1
        return f"@{stem}.{self.seed}.{self.symbols}"


@dataclass
class Block:
    label: str
    lines: list[str] = field(default_factory=list)


class Builder:
    """Writes one function. `pool` holds values that dominate the current block."""

    def __init__(self, program: Program, path: str, returns: Type | None = None) -> None:
        self.program, self.path, self.returns = program, path, returns
        self.random = random.Random(f"{program.seed}/{path}")
        self.is_kernel = not path
        self.names = 0
        self.block = Block("entry")
        self.blocks = [self.block]
        self.pool: list[Value] = []

    def has(self, feature: str) -> bool:
        return feature in self.program.features

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def maybe(self, word: str, probability: float = 0.5) -> str:
        return word + " " if self.chance(probability) else ""

    def pick(self, words: str) -> str:
        return self.random.choice(words.split())

    def new_value(self, of: Type) -> Value:
        self.names += 1
        return Value(of, f"%v{self.names}")

    def new_block(self) -> Block:
        self.names += 1
        self.blocks.append(Block(f"b{self.names}"))
        return self.blocks[-1]

    def emit(self, line: str) -> None:
        self.block.lines.append(line)

    def op(self, of: Type, text: str) -> Value:
        result = self.new_value(of)
        self.emit(f"{result.name} = {text}")
        return result

    def binary(self, name: str, a: Value, b: Value | int) -> Value:
        b = integer(a.type, b) if isinstance(b, int) else b
        return self.op(a.type, f"{name} {a}, {b.name}")

    def compare(self, name: str, a: Value, b: Value | int) -> Value:
        return Value(shaped(a.type, I1), self.binary(name, a, b).name)

    def cast(self, name: str, value: Value, to: Type) -> Value:
        return value if value.type == to else self.op(to, f"{name} {value} to {to}")

    def convert(self, name: str, value: Value, element: Scalar) -> Value:
        return self.cast(name, value, shaped(value.type, element))

    def select(self, condition: Value, a: Value, b: Value) -> Value:
        return self.op(a.type, f"select {condition}, {a}, {b}")

    def intrinsic(self, of: Type, name: str, *arguments: object) -> Value:
        return self.op(of, f"call {of} @llvm.{name}({listed(arguments)})")

    def effect(self, name: str, *arguments: object) -> None:
        self.emit(f"call void @llvm.{name}({listed(arguments)})")

    def alloca(self, of: Type, align: int = 16) -> Value:
        result = self.new_value(Pointer(0))
        self.blocks[0].lines.insert(0, f"{result.name} = alloca {of}, align {align}")
        return result

    def gep(self, source: Type, base: Value, *indices: object) -> Value:
        flags = self.maybe("inbounds", 0.7)
        return self.op(base.type, f"getelementptr {flags}{source}, {base}, {listed(indices)}")

    def offset(self, base: Value, count: int) -> Value:
        return self.gep(I8, base, f"i32 {count}") if count else base

    def load(self, of: Type, address: Value, align: int = 1, flags: str = "") -> Value:
        return self.op(of, f"load {flags}{of}, {address}, align {align}")

    def store(self, value: Value, address: Value, align: int = 1, flags: str = "") -> None:
        self.emit(f"store {flags}{value}, {address}, align {align}")

    def jump(self, to: Block) -> None:
        self.emit(f"br label %{to.label}")

    def branch(self, condition: Value, taken: Block, otherwise: Block) -> None:
        self.emit(f"br {condition}, label %{taken.label}, label %{otherwise.label}")

    def define(self, header: str) -> None:
        rest = self.blocks[1:]
        if self.chance(0.3):
            self.random.shuffle(rest)
        blocks = ("\n  ".join([f"{b.label}:", *b.lines]) for b in [self.blocks[0], *rest])
        self.program.definitions.append(f"define {header} {{\n" + "\n".join(blocks) + "\n}\n")


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def splat(of: Type, scalar: Value) -> Value:
    return scalar if of == scalar.type else Value(of, f"splat ({scalar})")


def integer(of: Type, number: int) -> Value:
    element = of.element if isinstance(of, Vector) else of
    bits = width(of)
    number = (number + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)
    return splat(of, Value(element, str(number)))


Make = Callable[[Builder], Value | None]


@dataclass(frozen=True)
class Statement:
    make: Make
    weight: int
    needs: frozenset[str]
    nests: bool


STATEMENTS: list[Statement] = []


def statement(weight: int, needs: str = "", nests: bool = False) -> Callable[[Make], Make]:
    """Registers a kind of statement. What it returns is observed, and may be used again."""

    def register(make: Make) -> Make:
        STATEMENTS.append(Statement(make, weight, frozenset(needs.split()), nests))
        return make

    return register
