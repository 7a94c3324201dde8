"""Generates random, well-defined LLVM IR. A seed and a set of features give one kernel."""

import random
from collections.abc import Iterable

from generator import (
    atomics,
    calls,
    composites,
    control,
    floats,
    integers,
    lanes,
    memory,
    variables,
)
from generator.builder import IN, OUT, Builder, Program, Value
from generator.types import LOCAL, PRIVATE, Pointer
from generator.values import OBJECT_SIZE, add_statements, memory_object, place_of

__all__ = [
    "atomics",
    "calls",
    "composites",
    "control",
    "floats",
    "integers",
    "lanes",
    "memory",
    "variables",
]

FEATURE_NAMES = """odd-integers wide-integers vectors odd-vectors aggregates floats half bfloat
    double special-floats intrinsics pointers pointer-vectors generic-pointers stored-pointers
    pointers-in-buffers integer-pointers globals mutable-globals pointer-initializers atomics
    atomics-64 control-flow irreducible calls indirect-calls varargs constant-local-pointers
    freeze"""
FEATURES = frozenset(FEATURE_NAMES.split())
# Its runtime miscompiles some phis of constant pointers to local memory.
NOT_ON_INTEL = {"constant-local-pointers"}
# One freeze changes how its whole module is compiled, and would hide the usual way.
ONLY_ON_REQUEST = {"freeze"}
NOT_IN_VULKAN = {"special-floats"}

STATEMENTS_PER_KERNEL = 8
VECTOR_LAYOUT = "v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"


def set_up_objects(b: Builder) -> None:
    """Fills each object from `in` at the kernel's start, and copies it to `out` at the end."""
    last, first = b.block, b.blocks[0]
    body, first.lines = first.lines, []
    for name, (address, contents) in b.program.objects.items():
        b.block = first
        if address.type == Pointer(PRIVATE):
            b.emit(f"{address.name} = alloca {contents}, align 16")
        elif name not in ("in", "out"):
            start = "undef" if address.type == Pointer(LOCAL) else "zeroinitializer"
            space = str(address.type).removeprefix("ptr ")
            b.program.definitions.append(
                f"{address.name} = internal {space} global {contents} {start}, align 16"
            )
        if name != "in":
            copy_object(b, memory_object(b, name), b.offset(IN, place_of(name)))
    first.lines += body
    b.block = last
    for name in b.program.objects:
        if name != "out":
            copy_object(b, b.offset(OUT, place_of(name)), memory_object(b, name))


def copy_object(b: Builder, target: Value, source: Value) -> None:
    aligned = (f"{each.type} align 16 {each.name}" for each in (target, source))
    b.effect("memcpy", *aligned, f"i32 {OBJECT_SIZE}", "i1 false")


def generate(
    seed: int, features: Iterable[str], pointer_bits: int = 64, omitted: Iterable[str] = ()
) -> Program:
    """Each program uses only some of the features, so that rare statements meet one another."""
    chosen = frozenset(f for f in features if random.Random(f"{seed}{f}").random() < 0.7)
    align = random.Random(seed).choice([1, 4, 8, 16, 16])
    b = Builder(Program(seed, chosen, frozenset(omitted), pointer_bits, align), "")
    add_statements(b, STATEMENTS_PER_KERNEL)
    set_up_objects(b)
    b.emit("ret void")
    b.define(f"spir_kernel void @test{seed}({IN}, {OUT})")
    return b.program


def module_text(programs: list[Program]) -> str:
    bits = programs[0].pointer_bits
    layout = f"e-{'p:32:32-' * (bits == 32)}i64:64-{VECTOR_LAYOUT}-n8:16:32:64-G1"
    header = [f'target datalayout = "{layout}"', f'target triple = "spirv{bits}"\n']
    return "\n".join(header + [line for program in programs for line in program.definitions])
