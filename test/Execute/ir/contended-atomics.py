"""Compare-exchange loops lose no update, and leave their neighbours alone."""

# RUN: %python %s

import struct

from support import opencl
from support.tools import compile_module

ITEMS = 20_000

# The offset of a cell, an update that every work-item makes, and the cell's format and last value.
CELLS = [
    (0, "add {}, i8 1", "B", ITEMS % 256),
    (1, "sub {}, i8 3", "B", -3 * ITEMS % 256),
    (2, "add {}, i16 7", "H", 7 * ITEMS % 65536),
    (4, "fadd {}, float 0.5", "f", ITEMS / 2),
    (8, "fsub {}, double 0.25", "d", -ITEMS / 4),
    (16, "uinc_wrap {}, i32 998", "I", ITEMS % 999),
    (20, "udec_wrap {}, i16 76", "H", -ITEMS % 77),
    (23, "nand {}, i8 -1", "B", 0),
]

updates = "".join(
    f"""%cell{at} = getelementptr i8, ptr addrspace(1) %cells, i32 {at}
    atomicrmw {update.format(f"ptr addrspace(1) %cell{at}")} monotonic
    """
    for at, update, _, _ in CELLS
)
module = f"define spir_kernel void @contend(ptr addrspace(1) %cells) {{ {updates} ret void }}"
expected = bytearray(24)
expected[22] = 0x5A
device = opencl.Device()
cells = device.buffer(bytes(expected))
binary = compile_module("-mtriple=spirv64", "-", stdin=module.encode())
device.program(binary).run("contend", cells, size=ITEMS, group=20)
for at, _, code, value in CELLS:
    struct.pack_into(code, expected, at, value)
assert cells.read_bytes() == expected, cells.read_bytes().hex(" ")
