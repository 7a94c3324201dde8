// RUN: %differential %s --on=intel,pocl

#define ROUNDINGS(convert, x) \
    *at++ = convert(x), *at++ = convert##_rte(x), *at++ = convert##_rtz(x); \
    *at++ = convert##_rtp(x), *at++ = convert##_rtn(x)

kernel void test_float_to_integer(global int *in, global long *at)
{
    for (int i = 0; i < 8; i++) {
        float x = (in[i] >> 20) / 4.f, huge = in[i] * 3.f;
        ROUNDINGS(convert_int, x);
        ROUNDINGS(convert_ushort, fabs(x));
        ROUNDINGS(convert_char_sat, x);
        ROUNDINGS(convert_uchar_sat, x);
        ROUNDINGS(convert_int_sat, huge);
        ROUNDINGS(convert_ulong_sat, (double)huge);
    }
}

kernel void test_to_float(global long4 *in, global float4 *at)
{
    ROUNDINGS(convert_float4, in[0]);
    ROUNDINGS(convert_float4, as_ulong4(in[1]));
    ROUNDINGS(convert_float4, convert_int4(in[2]));
    ROUNDINGS(convert_float4, convert_uint4(in[3]));
    ROUNDINGS(convert_float4, convert_double4(in[4] >> 12));
    ROUNDINGS(convert_float4, convert_float4(convert_char4(in[5])));
}

#define FROM(T) \
    { \
        T x = in[i] >> 8 * i; \
        *at++ = convert_char_sat(x), *at++ = convert_uchar_sat(x), *at++ = convert_short_sat(x); \
        *at++ = convert_int_sat(x), *at++ = convert_uint_sat(x), *at++ = convert_long_sat(x); \
        *at++ = convert_ulong_sat(x), *at++ = convert_uchar(x), *at++ = convert_ulong_rtp(x); \
    }

kernel void test_between_integers(global long *in, global long *at)
{
    for (int i = 0; i < 8; i++) {
        FROM(char) FROM(ushort) FROM(int) FROM(uint) FROM(long) FROM(ulong)
    }
}
