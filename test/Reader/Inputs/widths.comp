#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 8) in;
layout(scalar, binding = 0) readonly buffer In {
    uint8_t bytes[16];
    int16_t shorts[16];
    uvec3 triples[16];
    uint64_t longs[16];
} src;
struct Mixed {
    uint8_t low;
    int16_t middle;
    float16_t real;
    uint64_t wide;
    uvec3 triple;
};
layout(scalar, binding = 1) buffer Out { Mixed mixed[]; } dst;

void main()
{
    uint i = gl_GlobalInvocationID.x;
    uint8_t byte = src.bytes[i];
    dst.mixed[i] = Mixed(byte * uint8_t(3), src.shorts[i] >> int16_t(2), float16_t(byte) * 0.5hf,
                         src.longs[i] * src.shorts[i] >> byte % 64, src.triples[15 - i] + byte);
}
