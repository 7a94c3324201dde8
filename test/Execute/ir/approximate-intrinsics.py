"""Intrinsics that need not be exact, on each float type, against Python's."""

# RUN: %python %s
# RUN: %python %s --without=Float16

import math
import re
import sys
from ctypes import c_double

from support import opencl
from support.tools import compile_module

X, Y = 0.625, 1.75
TOLERANCE = {"half": 4e-3, "bfloat": 3e-2, "float": 2e-6, "double": 1e-14}
UNARY = [
    "sqrt",
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "sinh",
    "cosh",
    "tanh",
    "exp",
    "exp2",
    "log",
    "log2",
    "log10",
]

# The instructions that give %r from %x and %y, of type T, and the answer.
CASES = [(f"%r = call T @llvm.{name}(T %x)", getattr(math, name)(X)) for name in UNARY] + [
    ("%r = call T @llvm.exp10(T %x)", 10**X),
    ("%r = call T @llvm.pow(T %x, T %y)", X**Y),
    ("%r = call T @llvm.powi(T %x, i32 -3)", X**-3),
    ("%r = call T @llvm.atan2(T %x, T %y)", math.atan2(X, Y)),
    ("%r = call T @llvm.fmuladd(T %x, T %y, T %x)", X * Y + X),
    ("%r = call T @llvm.fma(T %x, T %y, T %y)", X * Y + Y),
    ("%r = fdiv T %x, %y", X / Y),
    ("%p = call {T, T} @llvm.sincos(T %x)\n%r = extractvalue {T, T} %p, 1", math.cos(X)),
    (
        "%p = call {T, T} @llvm.sincospi(T %x)\n%r = extractvalue {T, T} %p, 0",
        math.sin(math.pi * X),
    ),
]
TRIALS = [(kind, *case) for kind in TOLERANCE for case in CASES]


def trial(index, kind, code):
    narrow, widen = ("bitcast", "bitcast") if kind == "double" else ("fptrunc", "fpext")
    text = f"""%x = {narrow} double %a to T
        %y = {narrow} double %b to T
        {code}
        %wide = {widen} T %r to double
        %place = getelementptr double, ptr addrspace(1) %out, i32 {index}
        store double %wide, ptr addrspace(1) %place
        """
    return re.sub(r"%(x|y|r|p|wide|place)\b", rf"\g<0>{index}", text.replace("T", kind))


body = "".join(trial(index, kind, code) for index, (kind, code, _) in enumerate(TRIALS))
parameters = "ptr addrspace(1) %out, double %a, double %b"
module = f"define spir_kernel void @all({parameters}) {{ {body} ret void }}"
device = opencl.Device()
out = device.buffer(bytes(8 * len(TRIALS)))
binary = compile_module("-mtriple=spirv64", *sys.argv[1:], "-", stdin=module.encode())
device.program(binary).run("all", out, c_double(X), c_double(Y))
for (kind, code, expected), found in zip(TRIALS, out.read("d"), strict=True):
    assert math.isclose(found, expected, rel_tol=TOLERANCE[kind]), f"{kind} {code} gave {found}"
