#version 450
layout(local_size_x = 8) in;
layout(std430, binding = 0) readonly buffer In { uint data[]; } src;
layout(std430, binding = 1) buffer Out { uint data[]; } dst;

void main()
{
    uint i = gl_GlobalInvocationID.x, x = src.data[i], y = src.data[i + 16], at = 16 * i;
    int a = int(x), b = int(y >> 20) - 2048 | 1, offset = int(x % 16), count = int(y % 17);
    uint carry, borrow, high, low;
    ivec2 product;
    dst.data[at++] = uaddCarry(x, y, carry) + carry;
    dst.data[at++] = usubBorrow(x, y, borrow) + borrow;
    umulExtended(x, y, high, low);
    imulExtended(a, b, product.x, product.y);
    dst.data[at++] = high ^ low;
    dst.data[at++] = product.x ^ product.y;
    dst.data[at++] = a / b;
    dst.data[at++] = a % b;
    dst.data[at++] = bitfieldExtract(a, offset, count);
    dst.data[at++] = bitfieldExtract(x, offset, count) + bitfieldExtract(y, 0, 32);
    dst.data[at++] = bitfieldInsert(x, y, offset, count);
    dst.data[at++] = bitfieldReverse(x) + bitCount(y);
    dst.data[at++] = findLSB(x << i) + 64 * findMSB(b) + 4096 * findMSB(x >> offset);
    dst.data[at++] = findLSB(x & i & 1) + 64 * findMSB(x & i & 1);
    dst.data[at++] = sign(b) + abs(a) + sign(a & int(i) & 1);
    dst.data[at++] = clamp(a, -99999, b + 5000) + min(a, b) + clamp(x, 9u, y | 16);
    dst.data[at++] = (-a >> offset) ^ (~x >> count);
}
