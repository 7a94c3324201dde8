# RUN: %python %s 1 600
"""Calls SPIR-V's instructions with operands that fit, and that nearly do. Whatever spvllc does not
refuse must be valid. The arguments are the first seed and the number of calls."""

import json
import random
import re
import subprocess
import sys

from support.tools import ROOT, SPIRV_TOOLS, SPVLLC, TOOLS

GRAMMAR = json.loads((TOOLS / "include/spirv/unified1/spirv.core.grammar.json").read_text())
TABLE = (ROOT / "src/isel/builtins/signatures.def").read_text()
TARGETS = [
    ["--spirv-ext=all"],
    ["--spirv-ext=all", "--spirv-max-version=1.6"],
    ["--spirv-ext=all,+SPV_KHR_untyped_pointers,+SPV_KHR_bit_instructions"],
    ["--spirv-ext=all", "--without=Int8,Int16,Float16"],
]


def handle(name, *parameters):
    return f'target("spirv.{name}"{"".join(f", {p}" for p in parameters)})'


def vectors(scalars):
    return scalars * 4 + [f"<{n} x {t}>" for t in scalars for n in (2, 3, 4, 5)]


INTEGERS = [*vectors(["i8", "i16", "i32", "i32", "i64"]), "i24", "i128"]
FLOATS = vectors(["half", "float", "float", "double", "bfloat"])
POINTERS = [f"ptr addrspace({n})" for n in range(5)]
IMAGES = [
    (0, 0, 0, 0),
    (1, 0, 0, 0),
    (1, 1, 0, 0),
    (1, 0, 1, 0),
    (1, 0, 0, 1),
    (2, 0, 0, 0),
    (5, 0, 0, 0),
]
MATRICES = [
    handle("CooperativeMatrixKHR", component, 3, 8, 8, use)
    for component in ("i8", "i32", "float", "bfloat")
    for use in range(3)
]
BY_LETTER = {
    "b": ["i1", "i32"],
    "x": ["i32", "<2 x i64>"],
    "m": ["<4 x i32>"],
    "t": ["i64", "<2 x i32>"],
    "y": ["<2 x i32>"],
    "r": [handle("Pipe", 0)],
    "w": [handle("Pipe", 1)],
    "q": [handle("Pipe", 0), handle("Pipe", 1)],
    "R": [handle("ReserveId")],
    "Q": [handle("Queue")],
    "E": [handle("DeviceEvent")],
    "V": [handle("Event")],
    "S": [handle("Sampler")],
    "I": [handle("Image", "void", *image, 0, 0, 2) for image in IMAGES],
    "J": [handle("SampledImage", "void", *image, 0, 0, 2) for image in IMAGES],
    "v": ["void"],
    "?": ["i32", "<2 x i32>", "<4 x i32>", "float", *MATRICES[:3]],
    **dict.fromkeys("inzc", ("i32", "i32", "i64")),
    **dict.fromkeys("pegGLW", POINTERS),
}
ANYTHING = [*INTEGERS, *FLOATS, *POINTERS, *MATRICES, "i1", "<4 x i1>", "{ i32, i32 }"]


def instructions():
    opcodes = {row["opname"][2:]: row["opcode"] for row in GRAMMAR["instructions"]}
    for first, last, kind, shape in re.findall(r'SIGNATURE\((\w+), +(\w+), +(\w+), +"(.*)"', TABLE):
        for row in GRAMMAR["instructions"]:
            if opcodes[first] <= row["opcode"] <= opcodes[last]:
                yield row, kind, shape


def type_for(rng, letter, generic):
    lanes, scalar = re.fullmatch(r"(<\d+ x )?(.*?)>?", generic).groups()
    if letter in "UNB" and generic not in MATRICES:
        element = rng.choice(
            {"B": ["i1", "i8"], "U": ["i16", "i32"], "N": ["i16", "float"]}[letter]
        )
        return f"{lanes}{element}>" if lanes else element
    if generic in MATRICES:
        scalar = generic.split(", ")[1]
    derived = {"T": [generic], "M": [generic], "s": [scalar], "2": [f"{{ {generic}, {generic} }}"]}
    return rng.choice(derived.get(letter) or BY_LETTER.get(letter, MATRICES))


def operands_for(rng, row, letters, generic):
    """Each is a type and a constant, or None for a parameter."""
    for operand in row.get("operands", []):
        kind = operand["kind"]
        if kind.startswith("IdResult") or ("quantifier" in operand and rng.random() < 0.5):
            continue
        if kind == "IdRef":
            yield (
                (chosen := type_for(rng, letters[0], generic)),
                (rng.choice([None, 0, 1, 4]) if chosen == "i32" else None),
            )
            letters = letters[1:] or letters
        elif kind == "IdScope":
            yield "i32", rng.choice([2, 3, 3, 3, 1, 4, 7, None])
        elif kind == "IdMemorySemantics":
            yield "i32", rng.choice([0, 0x102, 0x204, 0x308, 0x10, rng.getrandbits(16), None])
        else:
            yield "i32", (literal := rng.choice([0, 0, 1, 2, 3, 4, 5, 64]))
            if kind in ("MemoryAccess", "ImageOperands") and literal & 66:
                yield "i32", rng.choice([0, 4, None])


def module_for(rng, row, kind, shape):
    numbers = {"INTEGERS": INTEGERS, "FLOATS": FLOATS, "NUMBERS": INTEGERS + FLOATS}
    generic = rng.choice(
        MATRICES if "M" in shape and rng.random() < 0.6 else numbers.get(kind, ANYTHING)
    )
    result = type_for(rng, shape[0], generic)
    operands = list(operands_for(rng, row, shape[2:], generic))
    if operands and rng.random() < 0.3:
        operands[rng.randrange(len(operands))] = rng.choice(ANYTHING), None
    elif rng.random() < 0.15:
        result = rng.choice(ANYTHING)

    name = "__spirv_" + row["opname"][2:] + rng.choice(["", "", "_Ruint", "_Rint_sat_rtz"])
    arguments = [
        f"{t} {f'%x{i}' if value is None else value}" for i, (t, value) in enumerate(operands)
    ]
    call = f"call {result} @{name}({', '.join(arguments)})"
    return f"""
declare {result} @{name}({", ".join(t for t, _ in operands)})
define {result} @f({", ".join(a for a in arguments if "%" in a)}) {{
  {f"{call} ret void" if result == "void" else f"%r = {call} ret {result} %r"}
}}"""


def main(first, count):
    known, emitted, faults = list(instructions()), 0, []
    for seed in range(first, first + count):
        rng = random.Random(seed)
        module, options = module_for(rng, *known[seed % len(known)]), rng.choice(TARGETS)
        command = [SPVLLC, "-", "-filetype=obj", "-o", "-", *options]
        done = subprocess.run(command, input=module.encode(), capture_output=True, check=False)
        if done.returncode == 0:
            emitted += b"__spirv_" not in done.stdout
            command = [SPIRV_TOOLS / "spirv-val", "-"]
            done = subprocess.run(command, input=done.stdout, capture_output=True, check=False)
        elif done.returncode == 1:
            continue
        if done.returncode:
            faults.append(
                f"seed {seed} {options}: {module.splitlines()[3]}\n{done.stderr.decode()}"
            )
    assert not faults, "".join(faults)
    assert emitted > count / 3, f"only {emitted} calls became instructions"


main(*map(int, sys.argv[1:]))
