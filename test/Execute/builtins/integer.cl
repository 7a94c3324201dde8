// RUN: %differential %s --on=intel,pocl

// The mangled name alone says whether these are signed.
#define FAMILY(T) \
    { \
        global T *at = (global T *)out; \
        T x = ((global T *)in)[0], y = ((global T *)in)[1], z = ((global T *)in)[2]; \
        at[0] = as_##T(abs(x)), at[1] = as_##T(abs_diff(x, y)), at[2] = add_sat(x, y); \
        at[3] = sub_sat(x, y), at[4] = hadd(x, y), at[5] = rhadd(x, y), at[6] = clz(x); \
        at[7] = clamp(z, min(x, y), max(x, y)), at[8] = mad_hi(x, y, z), at[9] = mad_sat(x, y, z); \
        at[10] = mul_hi(x, y), at[11] = rotate(x, y), at[12] = popcount(x); \
        at[13] = bitselect(x, y, z), at[14] = select(x, y, z), at[15] = min(x, y); \
        in += 64, out += 16 * sizeof(T); \
    }

kernel void test_scalars(global char *in, global char *out)
{
    FAMILY(long) FAMILY(ulong) FAMILY(int) FAMILY(uint)
    FAMILY(short) FAMILY(ushort) FAMILY(char) FAMILY(uchar)
}

kernel void test_vectors(global char *in, global char *out)
{
    FAMILY(long2) FAMILY(uint4) FAMILY(short8) FAMILY(uchar16) FAMILY(char4)
}

kernel void test_mixed_operands(global int4 *in, global int4 *at)
{
    int4 x = in[0], y = in[1];
    uint4 u = as_uint4(x), v = as_uint4(y);
    *at++ = max(x, y.x), *at++ = min(x, y.x), *at++ = clamp(x, -1 << 29, 1 << 29);
    *at++ = as_int4(max(u, v.x)), *at++ = as_int4(min(u, v.x));
    *at++ = mul24(x >> 20, y >> 16), *at++ = mad24(x >> 20, y >> 16, y >> 2);
    *at++ = as_int4(mul24(u >> 20, v >> 16)), *at++ = as_int4(mad24(u >> 20, v >> 16, v));
    *at++ = upsample(convert_short4(x), convert_ushort4(y));
    *at++ = as_int4(upsample(u.xy, v.xy));
    *at++ = shuffle(x, v), *at++ = shuffle2(x, y, u), *at++ = shuffle(x.xy, v);
}
