"""A table, a string, a switch and a phi that are each too long for one SPIR-V instruction."""

# RUN: %python %s

from array import array

from support import opencl
from support.tools import compile_module

ENTRIES, CASES = 140_000, 33_000


def entry(i):
    return i * 2654435761 % 1009


NUMBERS = ", ".join(f"i16 {entry(i)}" for i in range(ENTRIES))
TABLES = f"""
@table = internal addrspace(2) constant [{ENTRIES} x i16] [{NUMBERS}]
@text = internal addrspace(2) constant [{2 * ENTRIES} x i8] c"{"abcdefg" * (2 * ENTRIES // 7)}"

define spir_kernel void @look_up(ptr addrspace(1) %out, i32 %i) {{
  %at = getelementptr [{ENTRIES} x i16], ptr addrspace(2) @table, i32 0, i32 %i
  %number = load i16, ptr addrspace(2) %at
  %letter.at = getelementptr i16, ptr addrspace(2) @text, i32 %i
  %letter = load i8, ptr addrspace(2) %letter.at
  store i16 %number, ptr addrspace(1) %out
  %second = getelementptr i16, ptr addrspace(1) %out, i32 1
  store i8 %letter, ptr addrspace(1) %second
  ret void
}}"""

SWITCH = f"""
define spir_kernel void @choose(ptr addrspace(1) %out, i32 %i) {{
entry:
  switch i32 %i, label %done [{" ".join(f"i32 {3 * i}, label %to{i % 5}" for i in range(CASES))}]
{"".join(f"to{i}: br label %done " for i in range(5))}
done:
  %result = phi i32 [-1, %entry], {", ".join(f"[{i}, %to{i}]" for i in range(5))}
  store i32 %result, ptr addrspace(1) %out
  ret void
}}"""

PHI = f"""
define i32 @merge(i32 %i) {{
entry:
  switch i32 %i, label %done [{" ".join(f"i32 {i}, label %to{i}" for i in range(CASES))}]
{"".join(f"to{i}: br label %done " for i in range(CASES))}
done:
  %result = phi i32 [-1, %entry], {", ".join(f"[{entry(i)}, %to{i}]" for i in range(CASES))}
  ret i32 %result
}}"""


def compiled(text):
    return compile_module("-mtriple=spirv64", "-", stdin=text.encode())


device = opencl.Device()
program, out = device.program(compiled(TABLES + SWITCH)), device.buffer(bytes(4))
for i in (0, 65_531, 65_532, 65_535, 65_536, ENTRIES - 1):
    program.run("look_up", out, array("i", [i]))
    assert out.read("h") == [entry(i), ord("a") + 2 * i % 7], i
for i in (0, 1, 3 * 16_383, 3 * 16_384, 3 * 32_767, 3 * CASES - 3, 3 * CASES):
    program.run("choose", out, array("i", [i]))
    assert out.read("i") == [i // 3 % 5 if i % 3 == 0 and i < 3 * CASES else -1], i
compiled(PHI)  # only validated: a runtime takes too long over so many blocks
