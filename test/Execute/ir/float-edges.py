"""NaNs, zeros, infinities and ties, against the values that LLVM's language reference gives."""

# RUN: %python %s
# RUN: %python %s --without=Float16

import math
import re
import struct
import sys

from support import opencl
from support.tools import compile_module

NAN, INF = math.nan, math.inf

# An operation on %a and %b, which are floats; its result's type; then a, b and the result.
CASES = [
    (
        "call float @llvm.minimum(float %a, float %b)",
        "float",
        [(1, NAN, NAN), (NAN, 1, NAN), (0.0, -0.0, -0.0), (-0.0, 0.0, -0.0), (2, -3, -3)],
    ),
    (
        "call float @llvm.maximum(float %a, float %b)",
        "float",
        [(1, NAN, NAN), (0.0, -0.0, 0.0), (-0.0, 0.0, 0.0), (-INF, -3, -3)],
    ),
    (
        "call float @llvm.minimumnum(float %a, float %b)",
        "float",
        [(1, NAN, 1), (NAN, 1, 1), (NAN, NAN, NAN), (0.0, -0.0, -0.0)],
    ),
    (
        "call float @llvm.maximumnum(float %a, float %b)",
        "float",
        [(NAN, -1, -1), (-0.0, 0.0, 0.0), (0.0, -0.0, 0.0)],
    ),
    ("call float @llvm.minnum(float %a, float %b)", "float", [(1, NAN, 1), (NAN, 1, 1)]),
    (
        "call float @llvm.round(float %a)",
        "float",
        [(2.5, 0, 3), (-0.5, 0, -1), (-0.25, 0, -0.0), (0.49999997, 0, 0)],
    ),
    ("call float @llvm.roundeven(float %a)", "float", [(2.5, 0, 2), (3.5, 0, 4), (-0.5, 0, -0.0)]),
    ("call float @llvm.copysign(float %a, float %b)", "float", [(2, -0.0, -2), (-INF, 1, INF)]),
    (
        "frem float %a, %b",
        "float",
        [(-7, 2, -1), (7, -2, 1), (-4, 2, -0.0), (1, INF, 1), (1, 0, NAN)],
    ),
    ("fneg float %a", "float", [(0.0, 0, -0.0), (-0.0, 0, 0.0)]),
    (
        "call i32 @llvm.fptosi.sat(float %a)",
        "i32",
        [(NAN, 0, 0), (2**31, 0, 2**31 - 1), (-INF, 0, -(2**31)), (-1.9, 0, -1)],
    ),
    (
        "call i5 @llvm.fptosi.sat(float %a)",
        "i5",
        [(NAN, 0, 0), (16, 0, 15), (-17, 0, -16), (-15.9, 0, -15)],
    ),
    ("call i12 @llvm.fptoui.sat(float %a)", "i12", [(-5, 0, 0), (4096, 0, -1), (2047.9, 0, 2047)]),
    (
        "call i1 @llvm.is.fpclass(float %a, i32 48)",
        "i1",
        [(-0.0, 0, -1), (-1e-40, 0, -1), (0.0, 0, 0), (-1, 0, 0)],
    ),
    ("fcmp one float %a, %b", "i1", [(NAN, 1, 0), (1, 2, -1), (0.0, -0.0, 0)]),
    ("fcmp ult float %a, %b", "i1", [(NAN, 1, -1), (2, 1, 0)]),
    (
        "fptrunc float %a to half",
        "half",
        [
            (2049, 0, 2048),
            (2051, 0, 2052),
            (65519, 0, 65504),
            (65520, 0, INF),
            (2**-25, 0, 0),
            (3 * 2**-25, 0, 2**-23),
            (NAN, 0, NAN),
        ],
    ),
    (
        "fptrunc float %a to bfloat",
        "bfloat",
        [(257, 0, 256), (259, 0, 260), (3.4e38, 0, INF), (NAN, 0, NAN), (-0.0, 0, -0.0)],
    ),
]


def kernel(index, operation, result):
    widen = "sitofp" if re.fullmatch(r"i\d+", result) else "fpext"
    return f"""define spir_kernel void @case{index}(ptr addrspace(1) %out, float %a, float %b) {{
        %result = {operation}
        %wide = {widen} {result} %result to double
        store double %wide, ptr addrspace(1) %out
        ret void }}
        """


module = "".join(kernel(index, *case[:2]) for index, case in enumerate(CASES))
device = opencl.Device()
program = device.program(
    compile_module("-mtriple=spirv64", *sys.argv[1:], "-", stdin=module.encode())
)
for index, (operation, _, rows) in enumerate(CASES):
    for a, b, expected in rows:
        out = device.buffer(bytes(8))
        program.run(f"case{index}", out, struct.pack("f", a), struct.pack("f", b))
        (found,) = out.read("d")
        assert repr(found) == repr(float(expected)), f"{operation}: {a}, {b} gave {found}"
