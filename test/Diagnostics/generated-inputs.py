"""Diagnostics whose inputs are too large, or not text, and so cannot stand in a golden file."""

# RUN: %python %s | FileCheck %s --match-full-lines

from support.golden import diagnostic_for
from support.tools import run


def listed(item, count):
    return ", ".join([item] * count)


def lines(template, count):
    return "".join(template.format(i) + "\n" for i in range(count))


def refuse(contents):
    data = contents.encode() if isinstance(contents, str) else contents
    print(diagnostic_for("-mtriple=spirv64 in.ll", data).removeprefix("in.ll: error: "))


SMALL = "define i32 @f(i32 %x) { ret i32 %x }"

# CHECK: the file is UTF-16; save it as UTF-8
refuse(SMALL.encode("utf-16"))

# CHECK-NEXT: the bitcode cannot be read: {{.+}}
refuse(run("llvm-as-22", stdin=SMALL.encode())[:200])

# CHECK-NEXT: {{.*}} has 300 parameters, and SPIR-V's limit is 255; pass them in a struct
refuse(f"define void @f({listed('i32', 300)}) {{ ret void }}")

# CHECK-NEXT: in variable 'g': a type is nested too deeply; the limit is 255 levels
refuse(f"@g = addrspace(1) global {'[1 x ' * 300}i8{']' * 300} zeroinitializer")

# CHECK-NEXT: in function 'f': SPIR-V has no parameters of type { i8, {{.*}}
refuse(f"define void @f({{{listed('i8', 20000)}}} %x) {{ ret void }}")

# CHECK-NEXT: in variable 'g65535': there are more than 65535 global variables, SPIR-V's limit
refuse(lines("@g{} = addrspace(1) global i8 0", 70000))

# CHECK-NEXT: {{.*}} more than 524287 local variables, which is SPIR-V's limit{{.*}}
refuse(f"define void @f() {{ {lines('%v{} = alloca i8', 530000)} ret void }}")

# CHECK-NEXT: in kernel 'k': an indirect call has more than 16383 possible targets {{.*}}
targets = lines(
    "define internal void @f{0}() {{ ret void }} @p{0} = internal global ptr @f{0}", 16400
)
refuse(targets + "define spir_kernel void @k(ptr %f) { call void %f()  ret void }")
