"""Constant tables of every size stay inside the module: natural, as words, and as a function."""

# RUN: %python %s

import random
from array import array

from support.tools import compile_module
from support.vulkan import TRIPLE, run_kernel

for size in 200, 1030, 70_002:
    # Runs of equal bytes keep lavapipe's work on the largest short.
    noise = random.Random(size).randbytes(size)
    table = bytes(noise[i if i % 8192 < 1100 else i // 512] for i in range(size))
    text = "".join(f"\\{byte:02X}" for byte in table)
    module = f"""
    @table = internal addrspace(2) constant [{size} x i8] c"{text}"
    declare spir_func i64 @_Z13get_global_idj(i32)
    define spir_kernel void @copy(ptr addrspace(1) %out) {{
      %i = call spir_func i64 @_Z13get_global_idj(i32 0)
      %from = getelementptr i8, ptr addrspace(2) @table, i64 %i
      %to = getelementptr i8, ptr addrspace(1) %out, i64 %i
      %byte = load i8, ptr addrspace(2) %from
      store i8 %byte, ptr addrspace(1) %to
      ret void
    }}"""
    out, shader = array("B", bytes(size)), compile_module("-", TRIPLE, stdin=module.encode())
    groups = next(count for count in range(size // 1024 + 1, size + 1) if size % count == 0)
    run_kernel(shader, "copy", out, groups=groups, items=size // groups)
    assert bytes(out) == table, size
