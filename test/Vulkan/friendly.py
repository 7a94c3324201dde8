# RUN: %python %s
"""SPIR-V-friendly calls of instructions that Vulkan lacks, or defines for fewer operands."""

from array import array

from support.vulkan import compile_shader, run_kernel

SOURCE = """
#define DECLARE(result, name, ...) result __attribute__((overloadable)) __spirv_##name(__VA_ARGS__);
DECLARE(int, SRem, int, int) DECLARE(int, SMod, int, int) DECLARE(float, FMod, float, float)
DECLARE(int, BitCount, long) DECLARE(bool, IsFinite, float) DECLARE(bool, Unordered, float, float)
DECLARE(int, GroupIAdd, int, int, int)

kernel void test(global int *out, int a, int b) {
    *out++ = __spirv_SRem(-a, b), *out++ = __spirv_SMod(-a, b), *out++ = __spirv_SMod(a, -b);
    *out++ = __spirv_SMod(b, -b), *out++ = __spirv_FMod(-a, b), *out++ = __spirv_BitCount(-a);
    *out++ = __spirv_IsFinite(a), *out++ = __spirv_Unordered(a, b * NAN);
    *out++ = __spirv_GroupIAdd(2, 0, a);
}
"""

out = array("i", [0] * 9)
run_kernel(compile_shader(SOURCE), "test", out, 7, 3, items=20)
assert list(out) == [-1, 2, -2, 0, 2, 62, 1, 1, 140], out
