"""HLSL's arithmetic, against its definitions."""

# RUN: %python %s

import math
import random
import struct
from array import array

from support.hlsl import SIXTEEN_BITS, assert_close, builds, dispatch


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def unit(a):
    return [x / math.hypot(*a) for x in a]


def refract(i, n, eta):
    k = 1 - eta**2 * (1 - dot(n, i) ** 2)
    return 0 if k < 0 else eta * i[1] - (eta * dot(n, i) + math.sqrt(k)) * n[1]


def smooth(t):
    return (t := min(max(t, 0), 1)) * t * (3 - 2 * t)


# Of the vectors a and b, whose scalar is T.
FLOATS = {
    "dot(a, b)": dot,
    "length(a)": lambda a, b: math.hypot(*a),
    "distance(a, b)": math.dist,
    "normalize(a).z": lambda a, b: unit(a)[2],
    "normalize(a.x)": lambda a, b: math.copysign(1, a[0]),
    "cross(a, b).x": lambda a, b: a[1] * b[2] - a[2] * b[1],
    "reflect(a, b).y": lambda a, b: a[1] - 2 * dot(a, b) * b[1],
    "refract(normalize(a), normalize(b), (T)0.75).y": lambda a, b: refract(unit(a), unit(b), 0.75),
    "faceforward(a, a, b).x": lambda a, b: a[0] if dot(a, b) < 0 else -a[0],
    "lerp(a, b, a.zzz).x": lambda a, b: a[0] + (b[0] - a[0]) * a[2],
    "smoothstep((T)-1, (T)1, a.x)": lambda a, b: smooth((a[0] + 1) / 2),
    "step(a, b).y": lambda a, b: b[1] >= a[1],
    "saturate(a).y": lambda a, b: min(max(a[1], 0), 1),
    "clamp(a.x, (T)-0.5, (T)1)": lambda a, b: min(max(a[0], -0.5), 1),
    "frac(a).z": lambda a, b: a[2] % 1,
    "degrees(a).x": lambda a, b: math.degrees(a[0]),
    "radians(a.x)": lambda a, b: math.radians(a[0]),
    "rsqrt(a * a).y": lambda a, b: 1 / abs(a[1]),
    "rcp(a).x": lambda a, b: 1 / a[0],
    "mad(a, b, a).z": lambda a, b: a[2] * b[2] + a[2],
    "sin(a).y": lambda a, b: math.sin(a[1]),
    "pow(a.x, (T)3)": lambda a, b: a[0] ** 3,
    "pow(a * a, b / 2).x": lambda a, b: (a[0] * a[0]) ** (b[0] / 2),
    "sign(a).y": lambda a, b: math.copysign(1, a[1]),
    "sign(a.x - a.x)": lambda a, b: 0,
    "any(saturate(a))": lambda a, b: any(x > 0 for x in a),
    "all(a > b)": lambda a, b: all(x > y for x, y in zip(a, b, strict=True)),
}


def signed(x, bits):
    return (x + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def packed_dot(a, b, letter):
    return dot(*(struct.unpack("4" + letter, struct.pack("<i", x)) for x in (a, b)))


def highest(x):
    return (x if x >= 0 else ~x).bit_length() - 1


def lowest(x):
    return (x & -x).bit_length() - 1


def as_half(x):
    return struct.unpack("<e", struct.pack("<H", x & 0xFFFF))[0]


def as_float(x):
    return struct.unpack("<f", struct.pack("<i", x))[0]


# Of the ints a and b.
INTEGERS = {
    "dot(int3(a, b, 3), int3(b, 5, a))": lambda a, b: a * b + 5 * b + 3 * a,
    "dot(uint2(a, b), uint2(7, b))": lambda a, b: 7 * a + b * b,
    "dot4add_i8packed(a, b, 9)": lambda a, b: 9 + packed_dot(a, b, "b"),
    "dot4add_u8packed(a, b, a)": lambda a, b: a + packed_dot(a, b, "B"),
    "firstbithigh(a)": lambda a, b: highest(a),
    "firstbithigh(uint2(b, a)).y": lambda a, b: highest(a % 2**32),
    "firstbithigh((short)a)": lambda a, b: highest(signed(a, 16)),
    "firstbithigh((ushort)a)": lambda a, b: highest(a % 2**16),
    "firstbithigh((long)a * b)": lambda a, b: highest(a * b),
    "firstbithigh((ulong)a << 9)": lambda a, b: highest((a << 9) % 2**64),
    "firstbitlow(a)": lambda a, b: lowest(a),
    "firstbitlow((ushort)a)": lambda a, b: lowest(a % 2**16),
    "firstbitlow(long2(a, b) << 31).x": lambda a, b: lowest(a << 31),
    "clamp(a, -1000, 70000)": lambda a, b: min(max(a, -1000), 70000),
    "clamp((uint)a, 5u, 70000u)": lambda a, b: min(max(a % 2**32, 5), 70000),
    "sign(a)": lambda a, b: (a > 0) - (a < 0),
    "sign(long2(a, b)).y": lambda a, b: (b > 0) - (b < 0),
    "all(int2(a, b))": lambda a, b: bool(a and b),
    "any(a)": lambda a, b: bool(a),
    "(int)(f16tof32((uint)a & ~0x4000) * 1024)": lambda a, b: int(as_half(a & ~0x4000) * 1024),
    "isinf(__builtin_bit_cast(float2, int2(a, b))).x": lambda a, b: math.isinf(as_float(a)),
    "isnan(__builtin_bit_cast(float2, int2(b, a))).y": lambda a, b: math.isnan(as_float(a)),
}


def source(cases, given, result):
    return f"""
StructuredBuffer<{given}> A, B;
RWStructuredBuffer<{result}> Out;
[numthreads(16, 1, 1)] void main(uint i : SV_GroupIndex) {{
  ARGUMENT a = (ARGUMENT)A[i], b = (ARGUMENT)B[i];
  uint at = i * {len(cases)};
  {"".join(f"Out[at++] = {case};" for case in cases)}
}}"""


choose = random.Random(6)
vectors = [
    [choose.choice((-1, 1)) * choose.randrange(8, 64) / 32 for _ in range(4)] for _ in range(32)
]
for scalar, tolerance, options in [
    ("float", 1e-3, []),
    ("half", 3e-2, []),
    ("half", 3e-2, ["--without=Float16"]),
]:
    options += [SIXTEEN_BITS, f"-DT={scalar}", f"-DARGUMENT={scalar}3"]
    for shader in builds(source(FLOATS, "float3", "float"), *options):
        out = array("f", [0] * 16 * len(FLOATS))
        a, b = (
            array("f", [x for each in half for x in each]) for half in (vectors[:16], vectors[16:])
        )
        dispatch(shader, {"A": a, "B": b, "Out": out})
        for k, (text, case) in enumerate(FLOATS.items()):
            print(text)
            wanted = [case(vectors[i][:3], vectors[16 + i][:3]) for i in range(16)]
            assert_close(out[k :: len(FLOATS)], wanted, tolerance)

edges = [0, -1, 1, -(2**31), 2**31 - 1, 0x7F800000, -0x800000, 0x10000, 0x8000]
a = array("i", edges + [signed(choose.getrandbits(32), 32) >> 3 * k for k in range(7)])
b = array("i", [signed(choose.getrandbits(32), 32) for _ in range(15)] + [0])
for options in ([], ["--without=Int16,Int64"]):
    for shader in builds(source(INTEGERS, "int", "int"), SIXTEEN_BITS, "-DARGUMENT=int", *options):
        out = array("i", [0] * 16 * len(INTEGERS))
        dispatch(shader, {"A": a, "B": b, "Out": out})
        for k, (text, case) in enumerate(INTEGERS.items()):
            wanted = [signed(case(x, y), 32) for x, y in zip(a, b, strict=True)]
            assert list(out[k :: len(INTEGERS)]) == wanted, (text, out[k :: len(INTEGERS)], wanted)
