"""Structured, byte-address and typed buffers, with their counters and lengths."""

# RUN: %python %s

import struct
from array import array

from support.hlsl import SIXTEEN_BITS, Texels, builds, capabilities_of, dispatch, resources_of

# Structures are packed, and a vector of three lanes takes the room of four.
NESTED = """
struct Limb { float3 tip; bool bent; int2 joints[2]; };
struct Body { uint id; Limb limbs[2]; double mass; matrix<float, 2, 2> pose; };
StructuredBuffer<Body> Old;
RWStructuredBuffer<Body> New;
NOINLINE Limb bend(Limb limb, int by) {
  limb.bent = !limb.bent;
  limb.joints[by & 1].y += by;
  limb.tip.zx = limb.tip.xz;
  return limb;
}
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  Body body = Old[i];
  body.limbs[i / 2] = bend(body.limbs[i / 2], i);
  body.mass *= body.pose[1][0];
  New[3 - i] = body;
  New[3 - i].id += 100;
}"""
BODY = struct.Struct("<I" + "3f4xI4i" * 2 + "d4f")


def body(i: int, moved: bool) -> tuple[float, ...]:
    limbs = [[i, 10 + k, 20 + k, k, 1, 2, 3, 4] for k in range(2)]
    if moved:
        limb = limbs[i // 2]
        limb[0], limb[2], limb[3] = limb[2], limb[0], 1 - limb[3]
        limb[5 + 2 * (i & 1)] += i
    return (i + 100 * moved, *limbs[0], *limbs[1], 1.5 * (6 if moved else 1), 5, 6, 6, 8)


for shader in builds(NESTED):
    new = bytearray(4 * BODY.size)
    dispatch(shader, {"Old": b"".join(BODY.pack(*body(i, False)) for i in range(4)), "New": new})
    assert list(BODY.iter_unpack(new)) == [body(3 - i, True) for i in range(4)]
    described = resources_of(shader)
    assert described["New"]["stride"] == BODY.size
    assert [member["offset"] for member in described["New"]["members"]] == [0, 4, 76, 84]
    assert described["New"]["written"] and not described["Old"]["written"]
    assert capabilities_of(shader) == {"Shader", "Float64"}, capabilities_of(shader)

WIDTHS = """
struct Mixed { half h; float f; short s; ulong u; };
RWStructuredBuffer<Mixed> Records;
StructuredBuffer<short> Samples;
RWStructuredBuffer<half3> Levels;
[numthreads(16, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
  Mixed m = Records[id.x];
  m.s -= Samples[id.x];
  m.u += (ulong)m.s << 33;
  m.f += m.h;
  Records[id.x] = m;
  Levels[id.x].y = m.h * (half)Samples[id.x];
}"""
LACKING = "--without=Int16,Int64,Float16,StorageBuffer16BitAccess"
for options in ([], [LACKING]):
    for shader in builds(WIDTHS, SIXTEEN_BITS, *options):
        records = bytearray(b"".join(struct.pack("<efhq", 0.5, i, 7, i) for i in range(32)))
        levels = bytearray(struct.pack("<4e", 1, 2, 3, 4) * 32)
        samples = array("h", range(32))
        dispatch(shader, {"Records": records, "Samples": samples, "Levels": levels}, (2, 1, 1))
        assert list(struct.iter_unpack("<efhq", records)) == [
            (0.5, i + 0.5, 7 - i, i + ((7 - i) << 33)) for i in range(32)
        ]
        assert list(struct.iter_unpack("<4e", levels)) == [(1, i / 2, 3, 4) for i in range(32)]
        assert "Int8" not in capabilities_of(shader)
        assert not options or capabilities_of(shader) == {"Shader"}

COUNTERS = """
struct Pair { uint key; float value; };
ConsumeStructuredBuffer<uint> Queue;
AppendStructuredBuffer<Pair> Odd;
RWStructuredBuffer<uint> Even, Uncounted;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
  uint key = Queue.Consume();
  Pair pair = {key, key * 0.5f};
  if (key & 1) Odd.Append(pair); else Even[Even.IncrementCounter()] = key;
  Uncounted[i] = i;
}"""
for shader in builds(COUNTERS):
    counts = {
        name + ".counter": array("I", [n]) for name, n in [("Queue", 10), ("Odd", 0), ("Even", 1)]
    }
    odd, even = bytearray(32), array("I", [0] * 5)
    buffers = {"Queue": array("I", range(20, 32)), "Odd": odd, "Even": even, "Uncounted": bytes(32)}
    dispatch(shader, buffers | counts)
    assert [count[0] for count in counts.values()] == [2, 4, 5]
    assert sorted(struct.iter_unpack("<If", odd)) == [(key, key / 2) for key in range(23, 30, 2)]
    assert sorted(even) == [0, 22, 24, 26, 28]
    order = ["Queue", "Queue.counter", "Odd", "Odd.counter", "Even", "Even.counter", "Uncounted"]
    assert [resources_of(shader)[name]["binding"] for name in order] == list(range(7))

LENGTHS = """
struct Five { uint words[5]; };
ByteAddressBuffer Raw;
StructuredBuffer<Five> Fives;
StructuredBuffer<short> Shorts;
Buffer<float2> Texels;
RWBuffer<uint> Out;
[numthreads(1, 1, 1)] void main() {
  uint count, stride;
  Raw.GetDimensions(count); Out[0] = count;
  Fives.GetDimensions(count, stride); Out[1] = count;
  Shorts.GetDimensions(count, stride); Out[2] = count;
  Texels.GetDimensions(count); Out[3] = count;
  Out.GetDimensions(count); Out[4] = count;
}"""
for shader in builds(LENGTHS, SIXTEEN_BITS):
    out = array("I", [0] * 5)
    typed = {"Texels": Texels("float2", bytes(56)), "Out": Texels("uint1", out)}
    dispatch(shader, typed | {"Raw": bytes(44), "Fives": bytes(60), "Shorts": bytes(18)})
    assert list(out) == [44, 3, 9, 7, 5], out

# clang states the alignment of a lane as if its vector were aligned.
SKEWED = """
struct Skewed { half h; float2 f; half g; double2 d; };
RWStructuredBuffer<Skewed> Records;
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  Records[i].f.y = i;
  Records[i].d.y = Records[i].f.x;
}"""
for shader in builds(SKEWED, SIXTEEN_BITS):
    records = bytearray(struct.pack("<e2fe2d", 1, 2, 3, 4, 5, 6) * 4)
    dispatch(shader, {"Records": records})
    assert list(struct.iter_unpack("<e2fe2d", records)) == [(1, 2, i, 4, 5, 2) for i in range(4)]

TYPED = """
Buffer<float4> Colours;
Buffer<int> Signed;
RWBuffer<int2> Pairs;
RWBuffer<float4> Lanes;
RWBuffer<float3> Triples;
RWBuffer<half2> Halves;
RWBuffer<short> Shorts;
RWBuffer<double> Doubles;
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  Pairs[i].y = Signed[i] >> 1;
  Lanes[i][i] = Colours.Load(3 - i)[i] + Colours[i].w;
  Triples[i] = Colours[i].zyx;
  Halves[i] += (half)Colours[i].y;
  Shorts[i] = Shorts[i] - (short)Signed[i] * 2;
  Doubles[i] *= 1.0L + i;
}"""
for shader in builds(TYPED, SIXTEEN_BITS):
    pairs, lanes, triples = array("i", [-9] * 8), array("f", [-1] * 16), array("f", [0] * 16)
    halves, shorts = bytearray(struct.pack("<2e", 0.5, -1) * 4), array("h", [-100] * 4)
    doubles = array("d", [0.1] * 4)
    dispatch(
        shader,
        {
            "Colours": Texels("float4", array("f", range(16))),
            "Signed": Texels("int1", array("i", [-4, -2, 6, 8])),
            "Pairs": Texels("int2", pairs),
            "Lanes": Texels("float4", lanes),
            "Triples": Texels("float4", triples),
            "Halves": Texels("half2", halves),
            "Shorts": Texels("short1", shorts),
            "Doubles": Texels("uint2", doubles),
        },
    )
    assert list(pairs) == [-9, -2, -9, -1, -9, 3, -9, 4], pairs
    assert list(lanes) == [15 + i if i == j else -1 for i in range(4) for j in range(4)], lanes
    assert [triples[4 * i + j] for i in range(4) for j in range(3)] == [
        4 * i + 2 - j for i in range(4) for j in range(3)
    ]
    assert list(struct.iter_unpack("<2e", halves)) == [(4 * i + 1.5, 4 * i) for i in range(4)]
    assert list(shorts) == [-92, -96, -112, -116], shorts
    assert list(doubles) == [0.1 * (1 + i) for i in range(4)], doubles
    assert resources_of(shader)["Pairs"]["format"] == "Rg32i"
