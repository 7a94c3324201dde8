#version 450
layout(local_size_x = 8) in;
layout(std430, binding = 0) readonly buffer In { uint data[]; } src;
layout(std430, binding = 1) buffer Out { uint data[]; } dst;

// The inputs are small multiples of 1/8, so that every result here is exact.
float number(uint i) { return float(int(src.data[i] % 257) - 128) / 8.0; }

uint at;
void put(vec4 v)
{
    for (int i = 0; i < 4; i++)
        dst.data[at++] = floatBitsToUint(v[i] == 0.0 ? 1e9 : v[i]);
}

void main()
{
    uint i = gl_GlobalInvocationID.x;
    vec4 a = vec4(number(i), number(i + 16), number(i + 32), number(i + 48)), b = a.wxyz, whole;
    ivec4 exponent;
    at = 56 * i;
    put(floor(a) + 64.0 * ceil(b));
    put(trunc(a) + 64.0 * roundEven(b));
    put(fract(a) + sign(b) + abs(a));
    put(modf(a, whole));
    put(whole);
    put(frexp(a, exponent));
    put(ldexp(b, exponent));
    put(mod(a, 4.0) + 8.0 * mod(b, -2.0));
    put(clamp(a, -3.0, 5.0) + min(a, b) * max(a, 1.0));
    put(mix(a, b, 0.25) + step(a, b));
    put(mix(a, b, lessThan(a, b.zzxx)) + fma(a, b, a));
    put(vec4(cross(a.xyz, b.zxy), dot(a, b)));
    put(reflect(a, b) + faceforward(a, b, a.zwxy));
    put(vec4(sqrt(a.x * a.x), exp2(floor(a.y)), isnan(a.z), any(greaterThan(a, vec4(9)))));
}
