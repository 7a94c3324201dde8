# RUN: %python %s
"""A function's address is only a number, so a module is refused if one may come or go."""

import subprocess

from support.tools import SPVLLC, compile_module

COMMON = """
target triple = "spirv64"
declare ptr @give()
declare void @take(ptr)
declare void @take_number(i64)
declare void @take_any(...)
declare ptr @malloc(i64)
declare void @free(ptr)
@imported = external global ptr
@table = internal constant [2 x ptr] [ptr @own, ptr @own]
define internal void @own() { ret void }
define internal void @call(ptr %f) { call void %f()  ret void }
define internal void @fill(ptr %p) { store ptr @own, ptr %p  ret void }
define internal ptr @same(ptr %p) { ret ptr %p }
"""
SLOT = "%p = alloca ptr  "

# What a kernel does, and the name that the address crosses through.
KERNELS = [
    ("%f = call ptr @give()  call void @call(ptr %f)", "give"),
    ("%p = call ptr @give()  call void @fill(ptr %p)", "give"),
    ("%f = load ptr, ptr @imported  call void %f()", "imported"),
    ("store ptr @own, ptr @imported", "imported"),
    (SLOT + "call void @take(ptr %p)  %f = load ptr, ptr %p  call void %f()", "take"),
    ("call void @take(ptr @table)", "take"),
    ("call void (...) @take_any(ptr @own)", "take_any"),
    ("call void @take_number(i64 ptrtoint (ptr @own to i64))", "take_number"),
    (
        SLOT + "%n = ptrtoint ptr @own to i64  store i64 %n, ptr %p  %m = load i64, ptr %p"
        "  call void @take_number(i64 %m)",
        "take_number",
    ),
    (SLOT + "%n = load i64, ptr @table  store i64 %n, ptr %p  call void @take(ptr %p)", "take"),
    (
        SLOT + "%q = alloca ptr  store ptr %p, ptr %q  %r = load ptr, ptr %q"
        "  store ptr @own, ptr %r  call void @take(ptr %p)",
        "take",
    ),
    (
        SLOT + "store ptr @same, ptr %p  %g = load ptr, ptr %p  %f = call ptr %g(ptr @own)"
        "  call void @take(ptr %f)",
        "take",
    ),
    (SLOT + "call void @take(ptr %p)  call void @call(ptr @own)", None),
    (
        "%p = alloca [2 x i64]  %n = ptrtoint ptr %p to i64  %q = inttoptr i64 %n to ptr"
        "  call void @fill(ptr %q)  %r = getelementptr i64, ptr %p, i64 1  %m = load i64, ptr %r"
        "  call void @take_number(i64 %m)",
        None,
    ),
    (
        "%p = call ptr @malloc(i64 8)  call void @fill(ptr %p)  %f = load ptr, ptr %p"
        "  call void %f()  call void @free(ptr %p)",
        None,
    ),
    ("call void @call(ptr @own)  ret void  dead: %f = bitcast ptr %f to ptr  call void %f()", None),
]

# What a module exports.
EXPORTS = [
    ("define ptr @f() { ret ptr @own }", "f"),
    ("define void @f(ptr %p) { call void @fill(ptr %p)  ret void }", "f"),
    ("define void @f(ptr %g) { call void @call(ptr %g)  ret void }", "f"),
    ("@f = alias void (ptr), ptr @call", "f"),
    ("@v = global ptr @own", "v"),
    ("@v = alias [2 x ptr], ptr @table", "v"),
    (
        "@v = global ptr null define void @f() { %g = load ptr, ptr @v  call void %g()  ret void }",
        "v",
    ),
    (
        "define void @f(i64 %i) { %p = getelementptr ptr, ptr @table, i64 %i"
        "  %g = load ptr, ptr %p  call void %g()  ret void }",
        None,
    ),
]


def has_real_addresses(ir, *options):
    return b"SPV_INTEL_function_pointers" in compile_module("-", *options, stdin=ir.encode())


def check(ir, border):
    assert has_real_addresses(ir, "--spirv-ext=all") == bool(border), ir
    result = subprocess.run([SPVLLC, "-"], input=ir, capture_output=True, text=True, check=False)
    assert result.returncode == bool(border), ir + result.stderr
    assert not border or f"another module through '{border}'" in result.stderr, ir + result.stderr


for body, border in KERNELS:
    check(f"{COMMON}define spir_kernel void @k() {{ {body}  ret void }}", border)
for export, border in EXPORTS:
    check(COMMON + export, border)
    program = COMMON + export + " define spir_kernel void @k() { ret void }"
    assert not has_real_addresses(program)
    assert has_real_addresses(program, "--spirv-ext=all") == bool(border), program
