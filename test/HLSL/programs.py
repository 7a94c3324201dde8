"""Whole shaders as people write them."""

# RUN: %python %s

import random
import struct
from array import array

from support.hlsl import SIXTEEN_BITS, assert_close, builds, dispatch

choose = random.Random(7)

CULLING = """
struct Sphere { float4 centre_and_radius; };
struct Draw { uint indices, instances; int2 first; };
cbuffer View { float4 planes[3]; uint count; bool cull; };
StructuredBuffer<Sphere> Bounds;
AppendStructuredBuffer<Draw> Draws;

template <typename T, int N> bool any_outside(T edges[N], T sphere) {
  [unroll] for (int i = 0; i < N; i++)
    if (dot(edges[i].xyz, sphere.xyz) + edges[i].w < -sphere.w)
      return true;
  return false;
}
[numthreads(16, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  [branch] if (id >= count) return;
  float4 copy[3] = {planes[0], planes[1], planes[2]};
  if (cull && any_outside<float4, 3>(copy, Bounds[id].centre_and_radius)) return;
  Draw draw = {36, 1, int2(id, -int(id))};
  Draws.Append(draw);
}"""
planes = [(1, 0, 0, 2), (0, -1, 0, 3), (0, 1, 1, 0)]
spheres = [[choose.randint(-6, 6) for _ in range(3)] + [1.5] for _ in range(27)]
for shader in builds(CULLING):
    draws, counter = array("i", [0] * 128), array("I", [0])
    view = struct.pack("12f2I8x", *(x for plane in planes for x in plane), 27, 1)
    bounds = array("f", [x for sphere in spheres for x in sphere])
    dispatch(
        shader,
        {"View": view, "Bounds": bounds, "Draws": draws, "Draws.counter": counter},
        (2, 1, 1),
    )
    assert sorted(tuple(draws[4 * i : 4 * i + 4]) for i in range(counter[0])) == [
        (36, 1, i, -i)
        for i, (x, y, z, radius) in enumerate(spheres)
        if all(a * x + b * y + c * z + d >= -radius for a, b, c, d in planes)
    ]

OBJECTS = """
enum Operation { ADD, MIX, SKIP, STOP };
struct Generator {
  uint state;
  uint next() { state = state * 747796405u + 2891336453u; return (state >> 22) ^ state; }
};
struct Counted : Generator {
  uint calls;
  uint below(uint limit) { calls++; return next() % limit; }
};
struct Sink {
  RWStructuredBuffer<uint> buffer;
  uint at;
  void put(uint value) { buffer[at++] = value; }
};
RWStructuredBuffer<uint> Even, Odd;
static uint history[2][3];
void order(inout uint low, inout uint high) {
  if (low > high) { uint was = low; low = high; high = was; }
}
void split(uint value, out uint2 halves) { halves = uint2(value & 0xFFFF, value >> 16); }

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
  Counted random;
  random.state = id, random.calls = 0;
  uint3 sums = 0;
  int steps = 0;
  do {
    switch ((Operation)random.below(steps < 9 ? 3 : 4)) {
    case ADD: sums[steps % 3] += random.below(100); break;
    case MIX: split(random.next(), sums.zx);
    case SKIP: history[steps & 1][steps % 3]++; continue;
    default: steps = 99;
    }
    order(sums.y, history[1][2]);
  } while (++steps < 20);
  Sink sink;
  sink.at = id / 2 * 4;
  if (id % 2) sink.buffer = Odd; else sink.buffer = Even;
  sink.put(sums.x); sink.put(sums.y); sink.put(sums.z);
  sink.put(random.calls * 100 + history[1][2] + history[0][1]);
}"""


def interpret(state):
    sums, history, steps, calls = [0] * 3, [[0] * 3, [0] * 3], 0, 0

    def advance():
        nonlocal state
        state = (state * 747796405 + 2891336453) % 2**32
        return state >> 22 ^ state

    while steps < 20:
        operation = advance() % (3 if steps < 9 else 4)
        calls += 1 + (operation == 0)
        if operation == 0:
            sums[steps % 3] += advance() % 100
        if operation == 1:
            sums[0], sums[2] = divmod(advance(), 1 << 16)
        if operation in (1, 2):
            history[steps & 1][steps % 3] += 1
        else:
            sums[1], history[1][2] = sorted([sums[1], history[1][2]])
        steps += 99 if operation == 3 else 1
    return [*sums, calls * 100 + history[1][2] + history[0][1]]


for shader in builds(OBJECTS):
    even, odd = array("I", [0] * 8), array("I", [0] * 8)
    dispatch(shader, {"Even": even, "Odd": odd})
    assert list(even) == interpret(0) + interpret(2), even
    assert list(odd) == interpret(1) + interpret(3), odd

BLUR = """
struct Settings { int2 size; float taps[3]; };
[[vk::push_constant]] Settings settings;
[[vk::constant_id(0)]] const int radius = 1;
StructuredBuffer<half4> Source;
RWStructuredBuffer<float2> Result;
groupshared half3 colours[8 + 2 * 2];
groupshared ushort weights[8 + 2 * 2];

[numthreads(8, 1, 1)]
void main(uint2 thread : SV_DispatchThreadID, int local : SV_GroupIndex) {
  int2 id = thread;
  for (int i = local; i < 12; i += 8) {
    int x = clamp(id.x - local + i - 2, 0, settings.size.x - 1);
    half4 texel = Source[id.y * settings.size.x + x];
    colours[i] = texel.bgr;
    weights[i] = (ushort)texel.a;
  }
  GroupMemoryBarrierWithGroupSync();
  float3 sum = 0;
  [loop] for (int tap = -radius; tap <= radius; tap++) {
    int near = local + 2 + tap;
    sum += colours[near] * (settings.taps[tap < 0 ? -tap : tap] * weights[near]);
  }
  Result[id.y * settings.size.x + id.x].yx = sum.xz;
}"""
texels, taps = [[choose.randint(0, 9) for _ in range(4)] for _ in range(32)], (0.5, 0.25, 0.125)
for shader in builds(BLUR, SIXTEEN_BITS):
    result = array("f", [0] * 64)
    source = struct.pack("128e", *(x for texel in texels for x in texel))
    resources = {"settings": struct.pack("2i3f", 16, 2, *taps), "Source": source, "Result": result}
    dispatch(shader, resources, (2, 2, 1), constants={0: struct.pack("i", 2)})
    for at in range(32):
        near = {tap: texels[at & 16 | min(max(at % 16 + tap, 0), 15)] for tap in range(-2, 3)}
        wanted = [sum(t[c] * t[3] * taps[abs(tap)] for tap, t in near.items()) for c in (0, 2)]
        assert_close(result[2 * at : 2 * at + 2], wanted)

TRAVERSAL = """
struct Node { int children[2]; uint2 range; };
struct Stack {
  int items[8];
  uint depth;
  void push(int item) { items[depth++] = item; }
  bool pop(out int item) { item = depth ? items[--depth] : -1; return item >= 0; }
};
StructuredBuffer<Node> Trees[2];
RWStructuredBuffer<ulong> Hits;

[numthreads(16, 1, 1)]
void main(uint id : SV_GroupIndex) {
  StructuredBuffer<Node> tree = Trees[NonUniformResourceIndex(id & 1)];
  Stack stack = (Stack)0;
  ulong hits = 0;
  int at;
  for (stack.push(0); stack.pop(at);) {
    Node node = tree[at];
    bool2 outside = bool2(id < node.range.x, id > node.range.y);
    if (any(outside)) continue;
    hits |= (ulong)1 << (4 * at);
    for (int side = 0; side < 2; side++)
      if (node.children[side] > 0) stack.push(node.children[side]);
  }
  Hits[id] = hits;
}"""
trees = [[(choose.randint(0, 5), choose.randint(9, 15)) for _ in range(15)] for _ in range(2)]


def hits(ranges, at, key):
    if at >= 15 or not ranges[at][0] <= key <= ranges[at][1]:
        return 0
    return 1 << 4 * at | hits(ranges, 2 * at + 1, key) | hits(ranges, 2 * at + 2, key)


def stored(ranges):
    nodes = [(2 * i + 1, 2 * i + 2) if i < 7 else (0, 0) for i in range(15)]
    return b"".join(struct.pack("4i", *node, *ranges[i]) for i, node in enumerate(nodes))


for shader in builds(TRAVERSAL):
    out = array("Q", [0] * 16)
    dispatch(shader, {"Trees": [stored(tree) for tree in trees], "Hits": out})
    assert list(out) == [hits(trees[key & 1], 0, key) for key in range(16)], out
