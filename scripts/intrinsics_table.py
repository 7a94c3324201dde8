#!/usr/bin/env python3
"""Prints docs/intrinsics.md, from the selection tables and LLVM's own list of intrinsics."""

import re
import subprocess
import textwrap
from collections import defaultdict
from pathlib import Path

TABLES = Path(__file__).resolve().parents[1] / "src/isel/builtins"
VARIANT = re.compile(r"^(experimental\.constrained|vp)\.")

INTRODUCTION = """\
# LLVM intrinsics

`scripts/intrinsics_table.py` writes this page from the selection tables and LLVM 22's list of
target-independent intrinsics. Names are given without `llvm.`. Each supported intrinsic takes any
integer width and vector length, and `half` and `bfloat` on a device without them.

## One instruction

Where a cell is empty, or the instruction does not take the type, spvllc writes a sequence.
"""
EXPANDED = """
## A sequence of instructions

`experimental.constrained.X` and `vp.X` are the same as `X` where they are not listed. A constrained
conversion follows its stated rounding mode; arithmetic always rounds to nearest, and no exception
is ever raised.
"""
HINTS = """
## Hints

These give their first argument, a constant or nothing. `is.constant` is false, `get.rounding` is
"to nearest", and `debugtrap` carries on, as it does with no debugger.
"""
REFUSED = """
## Refused

These ask about a machine, a stack or a run-time library that SPIR-V does not have, or arise only
for targets with features that it lacks. Each gets a diagnostic.
"""


def rows(macro: str) -> list[list[str]]:
    text = "".join(path.read_text(encoding="utf-8") for path in sorted(TABLES.glob("*.def")))
    found = re.findall(rf"^{macro}\((.*)\)$", text, re.MULTILINE)
    return [[cell.strip(' "') for cell in row.split(",")] for row in found]


def llvm_intrinsics() -> list[str]:
    include = subprocess.check_output(["llvm-config-22", "--includedir"], text=True).strip()
    text = Path(include, "llvm/IR/IntrinsicEnums.inc").read_text(encoding="utf-8")
    return re.findall(r"// llvm\.(\S+)", text)


def instruction(cell: str) -> str:
    found = re.search(r"(CORE|CL|GLSL)\((\w+)\)", cell)
    if not found:
        return ""
    prefix = {"CORE": "Op", "CL": "OpenCL.std ", "GLSL": "GLSL.std.450 "}[found[1]]
    limits = {"LOOSE(": "with `afn`", "ONLY_32(": "32 bits", "UP_TO_32(": "up to 32 bits"}
    notes = ", ".join(note for mark, note in limits.items() if mark in cell)
    return f"`{prefix}{found[2]}`" + (f" ({notes})" if notes else "")


def paragraph(names: list[str]) -> str:
    return textwrap.fill(", ".join(f"`{name}`" for name in names), 100)


def folded(names: list[str], supported: set[str]) -> list[str]:
    """Writes a large family that is refused as a whole as `family.*`."""
    families = defaultdict(list)
    for name in names:
        families[name.partition(".")[0]].append(name)
    partly_supported = {name.partition(".")[0] for name in supported}
    return [
        name
        for family, members in families.items()
        for name in ([f"{family}.*"] if members[2:] and family not in partly_supported else members)
    ]


def main() -> None:
    builtins = {f"BUILTIN_{row[0]}": row for row in rows("BUILTIN")}
    known = llvm_intrinsics()
    table = {row[0]: row for row in rows("INTRINSIC") if row[0] in known}
    hints = [name for name, row in table.items() if row[2] in ("constant", "first_argument")]
    direct = {
        name: [instruction(cell) for cell in builtins[row[3]][5:7]]
        for name, row in table.items()
        if row[2] == "same_as"
    }
    direct = {name: cells for name, cells in direct.items() if any(cells)}

    print(INTRODUCTION + "\n| Intrinsic | OpenCL | Vulkan |\n|---|---|---|")
    for name, (opencl, vulkan) in sorted(direct.items()):
        print(f"| `{name}` | {opencl} | {vulkan} |")
    print(EXPANDED + "\n" + paragraph(sorted(table.keys() - direct.keys() - set(hints))))
    print(HINTS + "\n" + paragraph(sorted(hints)))
    refused = [n for n in known if n not in table and VARIANT.sub("", n) not in table]
    print(REFUSED + "\n" + paragraph(folded(refused, set(table))))


if __name__ == "__main__":
    main()
