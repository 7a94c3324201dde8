#version 450
layout(local_size_x = 8) in;
layout(std430, binding = 0) readonly buffer In { uint data[]; } src;
layout(std430, binding = 1) buffer Out { uint data[]; } dst;

struct Inner {
    bool flag;
    uint words[3];
};
struct Outer {
    Inner inner[2];
    bvec3 mask;
    uvec2 pair;
};
const uint primes[6] = uint[](2, 3, 5, 7, 11, 13);
Outer kept;

void turn(inout Inner inner, uint by)
{
    inner.flag = !inner.flag;
    inner.words[by % 3] *= primes[by % 6];
}

Outer made_from(uint x)
{
    Inner inner = Inner(x % 2 == 0, uint[](x, x >> 3, x >> 7));
    return Outer(Inner[](inner, inner), bvec3(x & 4, x & 8, true), uvec2(x, ~x));
}

void main()
{
    uint i = gl_GlobalInvocationID.x, x = src.data[i];
    kept = made_from(x);
    Outer copy = kept;
    turn(copy.inner[i % 2], x);
    copy.mask[x % 3] = copy.inner[1].flag;
    dst.data[4 * i] = copy.inner[0].words[i % 3] + copy.inner[1].words[x % 3];
    dst.data[4 * i + 1] = uint(copy.mask.x) + 2 * uint(copy.mask.y) + 4 * uint(all(copy.mask));
    dst.data[4 * i + 2] = uint(copy == kept) + 2 * uint(copy.inner[0] == kept.inner[0]);
    dst.data[4 * i + 3] = copy.pair[i % 2];
}
