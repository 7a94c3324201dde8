// RUN: %differential %s --on=intel,pocl

// True is 1 for a scalar and -1 in a vector, whose lanes are as wide as the operand's.
#define RELATIONS(x, y) \
    *at++ = isequal(x, y), *at++ = isnotequal(x, y), *at++ = isgreater(x, y); \
    *at++ = isgreaterequal(x, y), *at++ = isless(x, y), *at++ = islessequal(x, y); \
    *at++ = islessgreater(x, y), *at++ = isordered(x, y), *at++ = isunordered(x, y); \
    *at++ = isfinite(x), *at++ = isinf(x), *at++ = isnan(x), *at++ = isnormal(x), *at++ = signbit(x)

constant float samples[] = {0, -0.f, 1, -2, INFINITY, __builtin_nanf(""), 1e-40f, 1};

kernel void test_scalar(global uchar *in, global int *at)
{
    for (int i = 0; i < 64; i++) {
        float x = samples[(in[0] + i) % 8], y = samples[i / 8];
        RELATIONS(x, y);
    }
}

kernel void test_vector(global uchar *in, global int8 *at)
{
    for (int i = 0; i < 8; i++) {
        float8 x = vload8(0, samples), y = samples[(in[0] + i) % 8];
        RELATIONS(x, y);
    }
}

kernel void test_double(global uchar *in, global long4 *at)
{
    for (int i = 0; i < 8; i++) {
        double4 x = convert_double4(vload4(i & 1, samples)), y = samples[(in[0] + i) % 8];
        RELATIONS(x, y);
    }
}

// These read only the sign bit.
kernel void test_any_and_all(global char4 *in, global int *at)
{
    for (int i = 0; i < 32; i++) {
        *at++ = any(in[i]), *at++ = all(in[i]), *at++ = any(in[i].x), *at++ = all(in[i].y);
        *at++ = any(convert_long2(in[i].xy)), *at++ = all(convert_int3(in[i].xyz));
    }
}

kernel void test_select_floats(global int4 *in, global float4 *at)
{
    float4 x = convert_float4(in[0]), y = convert_float4(in[1]);
    *at++ = select(x, y, in[2]), *at++ = select(x, y, as_uint4(in[3]));
    *at++ = bitselect(x, y, as_float4(in[4] & ~0x7f800000));
    *at++ = select(x.x, y.x, in[5].x & 1);
}
