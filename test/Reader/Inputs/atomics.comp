#version 450
layout(local_size_x = 8) in;
layout(std430, binding = 0) readonly buffer In { uint data[]; } src;
layout(std430, binding = 1) coherent buffer Out {
    uint sum, largest, bits, flips, locks[16], groups[2];
    int lowest;
} dst;

shared uint count;

void main()
{
    uint i = gl_GlobalInvocationID.x, x = src.data[i];
    if (gl_LocalInvocationIndex == 0)
        atomicExchange(count, 5);
    barrier();
    atomicAdd(count, x & 255);
    atomicAdd(dst.sum, x);
    atomicMax(dst.largest, x);
    atomicMin(dst.lowest, int(x));
    atomicOr(dst.bits, 1u << x % 32);
    atomicXor(dst.flips, x);
    uint old = dst.locks[i];
    atomicCompSwap(dst.locks[i], old + i % 2, x);
    memoryBarrierBuffer();
    barrier();
    if (gl_LocalInvocationIndex == 0)
        dst.groups[gl_WorkGroupID.x] = count;
}
