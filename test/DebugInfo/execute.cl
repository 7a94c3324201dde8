// Debug information changes no result, and does not depend on the number of threads.
// RUN: clang-22 --target=spirv64 -emit-llvm -S -g -O2 %s -o %t.ll
// RUN: %differential %t.ll --on=intel,pocl,lavapipe
// RUN: %differential %t.ll --on=intel,pocl --debug-info=ocl-100
// RUN: %differential %t.ll --on=lavapipe --debug-info=nonsemantic-shader-100

// RUN: %opencl -g -O0 %s -o %t.bc
// RUN: spvllc %t.bc --whole-program -j1 -o %t.1.spv && spvllc %t.bc --whole-program -j3 -o %t.3.spv
// RUN: cmp %t.1.spv %t.3.spv
// RUN: spvllc %t.bc --whole-program --debug-info=ocl-100 -j1 -o %t.1.spv
// RUN: spvllc %t.bc --whole-program --debug-info=ocl-100 -j3 -o %t.3.spv
// RUN: cmp %t.1.spv %t.3.spv
// RUN: %checked %t.bc --target-env=vulkan1.3 --debug-info=nonsemantic-shader-100 | grep -q DebugValue

typedef struct {
    uint sum, steps;
} Walk;

__attribute__((noinline)) static uint mix_bits(uint x)
{
    return (x ^ x >> 15) * 0x2C1B3C6Du;
}

static Walk collatz(uint x)
{
    Walk walk = {0, 0};

    while (x > 1) {
        if (++walk.steps > 40)
            return walk;
        x = x & 1 ? 3 * x + 1 : x / 2;
        walk.sum += mix_bits(x);
    }
    return walk;
}

kernel void test(global const uint *in, global uint *out)
{
    for (int i = 0; i < 64; i++) {
        Walk walk = collatz(in[i] & 0xFF);
        if (walk.steps == 7)
            continue;
        out[2 * i] = walk.sum;
        out[2 * i + 1] = walk.steps;
    }
}
