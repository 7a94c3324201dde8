# RUN: %python %s > %t.ll
# RUN: %differential %t.ll --on=intel,lavapipe
"""Writes a kernel that calls each kind of llvm.vp.*, with lanes left out by mask and by length."""

INTS, SHORTS, FLOATS, BOOLS = (f"<5 x {of}>" for of in ("i32", "i16", "float", "i1"))
POINTERS = "<5 x ptr addrspace(1)>"
X, Y, SMALL, F, G = f"{INTS} %x", f"{INTS} %y", f"{INTS} %small", f"{FLOATS} %f", f"{FLOATS} %g"
ACTIVE = f"{BOOLS} %mask, i32 %length"

LANEWISE = [
    *((INTS, name, f"{X}, {Y}") for name in ("add", "mul", "xor", "smax", "usub.sat")),
    *((INTS, name, f"{X}, {SMALL}") for name in ("shl", "ashr", "sdiv", "udiv", "srem", "urem")),
    *((FLOATS, name, f"{F}, {G}") for name in ("fadd", "fmul", "minnum")),
    *((FLOATS, name, F) for name in ("fneg", "fabs")),
    *((INTS, name, X) for name in ("bswap", "ctpop")),
    *((BOOLS, "icmp", f'{X}, {Y}, metadata !"{how}"') for how in ("ne", "ult", "sle")),
    *((BOOLS, "fcmp", f'{F}, {G}, metadata !"{how}"') for how in ("oeq", "ult", "une")),
    (INTS, "abs", f"{X}, i1 false"),
    (INTS, "fshl", f"{X}, {Y}, {SMALL}"),
    (SHORTS, "trunc", X),
    (INTS, "fptosi", F),
    (INTS, "load", "ptr addrspace(1) align 4 %in"),
    (INTS, "gather", f"{POINTERS} align 4 %sources"),
]
WHOLE = [
    *(("i32", f"reduce.{name}", f"i32 9, {X}, {ACTIVE}") for name in ("add", "and", "smin")),
    *(("float", f"reduce.{name}", f"float 1.0, {F}, {ACTIVE}") for name in ("fadd", "fmax")),
    (INTS, "merge", f"{BOOLS} %mask, {X}, {Y}, i32 %length"),
]

print(f"""define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {{
  %x = load {INTS}, ptr addrspace(1) %in, align 4
  %second = getelementptr i8, ptr addrspace(1) %in, i32 32
  %y = load {INTS}, ptr addrspace(1) %second, align 4
  %whole = sitofp {X} to {FLOATS}
  %f = fmul {FLOATS} %whole, splat (float 0.25)
  %g = sitofp {Y} to {FLOATS}
  %nought = load i32, ptr addrspace(1) %out
  %length = add i32 %nought, 4
  %small = insertelement {INTS} <i32 3, i32 1, i32 7, i32 2, i32 0>, i32 %nought, i32 1
  %mask = icmp ne {SMALL}, <i32 0, i32 0, i32 0, i32 0, i32 1>
  %sources = getelementptr i32, ptr addrspace(1) %in, {SMALL}
  %targets = getelementptr i32, ptr addrspace(1) %out, {SMALL}
  %row = getelementptr i8, ptr addrspace(1) %out, i32 32
  call void @llvm.vp.scatter({X}, {POINTERS} align 4 %targets, {ACTIVE})
  call void @llvm.vp.store({Y}, ptr addrspace(1) align 4 %row, {ACTIVE})""")
for i, (of, name, arguments) in enumerate(LANEWISE + WHOLE, 2):
    if (of, name, arguments) in WHOLE:
        print(f"  %kept{i} = call {of} @llvm.vp.{name}({arguments})")
    else:
        print(f"  %all{i} = call {of} @llvm.vp.{name}({arguments}, {ACTIVE})")
        lanes = f"{BOOLS} <i1 1, i1 0, i1 1, i1 1, i1 0>"
        print(f"  %kept{i} = select {lanes}, {of} %all{i}, {of} zeroinitializer")
    print(f"  %place{i} = getelementptr i8, ptr addrspace(1) %out, i32 {32 * i}")
    print(f"  store {of} %kept{i}, ptr addrspace(1) %place{i}, align 4")
print("  ret void\n}")
