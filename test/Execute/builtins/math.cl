// RUN: %differential %s
#pragma OPENCL FP_CONTRACT OFF

#define PUT(value) (*at++ = (value))
#define EXACT(x, y, z) \
    PUT(ceil(x)), PUT(floor(x)), PUT(trunc(x)), PUT(rint(x)), PUT(round(x)), PUT(fabs(x)); \
    PUT(copysign(x, y)), PUT(fdim(x, y)), PUT(fmax(x, y)), PUT(fmin(x, y)), PUT(fmod(x, y)); \
    PUT(maxmag(x, y)), PUT(minmag(x, y)), PUT(nextafter(x, y)), PUT(remainder(x, y)); \
    PUT(logb(x)), PUT(fma(x, y, z)), PUT(mad(x, y, z)), PUT(sign(x)), PUT(step(x, y)); \
    PUT(max(x, y)), PUT(min(x, y)), PUT(clamp(z, -fabs(x), fabs(y)))
#define TRANSCENDENTAL(x, y) \
    PUT(sin(x)), PUT(cos(x)), PUT(tan(x)), PUT(sinpi(x)), PUT(cospi(x)), PUT(tanpi(x)); \
    PUT(asin(x)), PUT(acos(x)), PUT(atan(x)), PUT(asinpi(x)), PUT(acospi(x)), PUT(atanpi(x)); \
    PUT(sinh(x)), PUT(cosh(x)), PUT(tanh(x)), PUT(asinh(x)), PUT(acosh(y)), PUT(atanh(x)); \
    PUT(exp(x)), PUT(exp2(x)), PUT(exp10(x)), PUT(expm1(x)), PUT(erf(x)), PUT(erfc(x)); \
    PUT(log(y)), PUT(log2(y)), PUT(log10(y)), PUT(log1p(y)), PUT(tgamma(y)), PUT(lgamma(y)); \
    PUT(sqrt(y)), PUT(rsqrt(y)), PUT(cbrt(x)), PUT(pow(y, x)), PUT(powr(y, x)), PUT(hypot(x, y)); \
    PUT(atan2(x, y)), PUT(atan2pi(x, y)), PUT(degrees(x)), PUT(radians(x))

kernel void test_float(global short *in, global float *at)
{
    float x = in[0] / 32768.f, y = abs(in[1]) / 4096.f + 1, z = in[2] / 256.f;
    EXACT(z, y, x);
    TRANSCENDENTAL(x, y);
    PUT(native_sin(x)), PUT(native_cos(x)), PUT(native_tan(x)), PUT(native_exp(x));
    PUT(native_exp2(x)), PUT(native_exp10(x)), PUT(native_log(y)), PUT(native_log2(y));
    PUT(native_log10(y)), PUT(native_sqrt(y)), PUT(native_rsqrt(y)), PUT(native_recip(y));
    PUT(native_divide(x, y)), PUT(native_powr(y, x));
    PUT(half_sin(x)), PUT(half_cos(x)), PUT(half_tan(x)), PUT(half_exp(x)), PUT(half_exp2(x));
    PUT(half_exp10(x)), PUT(half_log(y)), PUT(half_log2(y)), PUT(half_log10(y)), PUT(half_sqrt(y));
    PUT(half_rsqrt(y)), PUT(half_recip(y)), PUT(half_divide(x, y)), PUT(half_powr(y, x));
}

kernel void test_double2(global short2 *in, global double2 *at)
{
    double2 x = convert_double2(in[0]) / 32768, y = convert_double2(abs(in[1])) / 4096 + 1;
    double2 z = convert_double2(in[2]) / 256;
    EXACT(z, y, x);
    TRANSCENDENTAL(x, y);
}

// SPIR-V wants every operand to be a vector.
kernel void test_scalar_with_vector(global short4 *in, global float4 *at)
{
    float4 x = convert_float4(in[0]) / 16384, y = convert_float4(in[1]) / 16384;
    float s = fabs(x.x) / 2;
    PUT(fmax(y, s)), PUT(fmin(y, s)), PUT(max(y, s)), PUT(min(y, s)), PUT(clamp(y, -s, s));
    PUT(mix(x, y, s)), PUT(step(s, y)), PUT(smoothstep(-s, s, y)), PUT(ldexp(x, in[2].x % 9));
}

kernel void test_second_result(global short4 *in, global float4 *at)
{
    local float4 shared;
    float4 x = convert_float4(in[0]) / 512, y = convert_float4(in[1]) / 4096, other;
    int4 n = convert_int4(in[2]) % 5 | 1, whole;
    PUT(ldexp(x, n)), PUT(pown(x, n)), PUT(rootn(x, n)), PUT(convert_float4(ilogb(x)));
    PUT(fract(x, &other)), PUT(other);
    PUT(modf(x, &shared)), PUT(shared);
    at[0] = sincos(x, at + 1), at += 2;
    PUT(frexp(x, &whole)), PUT(convert_float4(whole));
    PUT(remquo(x, y, &whole)), PUT(convert_float4(whole));
    PUT(lgamma_r(y, &whole)), PUT(convert_float4(whole));
}

kernel void test_geometry(global short4 *in, global float4 *at)
{
    float4 x = convert_float4(in[0]) / 512, y = convert_float4(in[1]) / 512;
    PUT(cross(x, y)), PUT((float4)(cross(x.xyz, y.xyz), 0)), PUT(normalize(x)), PUT(fast_normalize(x));
    PUT((float4)(dot(x, y), dot(x.xyz, y.xyz), dot(x.xy, y.xy), dot(x.x, y.x)));
    PUT((float4)(length(x), fast_length(x), distance(x, y), fast_distance(x, y)));
}
