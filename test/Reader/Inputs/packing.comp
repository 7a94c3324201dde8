#version 450
layout(local_size_x = 8) in;
layout(std430, binding = 0) readonly buffer In { uint data[]; } src;
layout(std430, binding = 1) buffer Out { uint data[]; } dst;

void main()
{
    uint i = gl_GlobalInvocationID.x, x = src.data[i], at = 8 * i;
    dst.data[at++] = packUnorm4x8(unpackUnorm4x8(x).wzyx);
    dst.data[at++] = packSnorm4x8(-unpackSnorm4x8(x));
    dst.data[at++] = packUnorm2x16(unpackUnorm2x16(x).yx * 2.0);
    dst.data[at++] = packSnorm2x16(unpackSnorm2x16(x).yx);
    vec2 halves = unpackHalf2x16(x & 0xB7FFB7FFu | 0x10001000u);
    dst.data[at++] = floatBitsToUint(halves.x);
    dst.data[at++] = packHalf2x16(halves.yx * 4.0);
    uvec2 words = unpackDouble2x32(packDouble2x32(uvec2(x, 0x40000000u | x >> 12)) * 0.5lf);
    dst.data[at++] = words.x;
    dst.data[at++] = words.y;
}
