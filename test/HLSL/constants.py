"""Constant buffers, push constants and specialisation constants."""

# RUN: %python %s

import json
import struct
from array import array

from support.hlsl import builds, capabilities_of, dispatch, resources_of

CBUFFERS = """
struct Lamp { float2 at; float power, spare; int4 colours[2]; };
cbuffer Scene : register(b3, space1) {
  float3 eye; float near; uint4 masks; bool dim; bool2 flips; float unused;
  float weights[3]; float tail; Lamp lamps[2]; double far;
};
cbuffer Placed { float late : packoffset(c2.y); float3 early : packoffset(c0); };
float loose;
RWStructuredBuffer<float> Out;
float total(float values[3]) { return values[0] + values[1] + values[2]; }
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
  float copy[3] = weights;
  float seen[] = {
    eye.z, near, (float)masks[i + 2], (float)dim, (float)flips.y, weights[i + 1], total(copy), tail,
    lamps[i].at.y, lamps[1].power, (float)lamps[i].colours[1 - i].w, (float)far,
    late, early.y, loose};
  for (uint k = 0; k < 15; k++) Out[15 * i + k] = seen[k];
}"""
# A vector is aligned to its size, and each element of an array starts a row of 16 bytes.
LAMPS = [
    struct.pack("<3f4x8i", 0, 30 + k, 40 + k, *range(50 + 10 * k, 58 + 10 * k)) for k in (0, 1)
]
SCENE = struct.pack("<4f4II4x2If12x", 1, 2, 3, 4, 5, 6, 7, 8, 1, 0, 1, 99)
SCENE += struct.pack("<f12xf12x2f8x", 10, 11, 12, 13) + b"".join(LAMPS) + struct.pack("<d8x", 70)
for shader in builds(CBUFFERS):
    out = array("f", [0] * 30)
    given = {"Scene": SCENE, "Placed": array("f", range(80, 92)), "$Globals": array("f", [9] * 4)}
    dispatch(shader, given | {"Out": out})
    for i in range(2):
        wanted = [3, 4, 7 + i, 1, 1, 11 + i, 33, 13, 30 + i, 41, (57, 63)[i], 70, 89, 81, 9]
        assert list(out[15 * i : 15 * i + 15]) == wanted, out
    scene = resources_of(shader)["Scene"]
    assert (scene["set"], scene["binding"], scene["size"]) == (1, 3, len(SCENE))
    assert {"name": "tail", "offset": 100} in scene["members"]

# Within a structure or an array, the IR's own arithmetic gives a float3 16 bytes.
INNER_VECTORS = """
struct Ray { float3 from; float reach; };
cbuffer Rays { Ray ray; float3 corners[2]; float4 after; };
RWStructuredBuffer<float4> Out;
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
  Out[i] = after + float4(corners[i], ray.reach);
}"""
for shader in builds(INNER_VECTORS):
    out = array("f", [0] * 8)
    dispatch(shader, {"Rays": array("f", range(32)), "Out": out})
    _, corners, after = (
        member["offset"] // 4 for member in resources_of(shader)["Rays"]["members"]
    )
    rows = [[corners + 5 * i + j for j in range(3)] + [4] for i in range(2)]
    assert list(out) == [after + j + row[j] for row in rows for j in range(4)], out

PUSHED = """
struct Settings { float3 wind; uint rounds; int table[3]; };
[[vk::push_constant]] Settings settings;
[[vk::constant_id(7)]] const int gain = 2;
[[vk::constant_id(8)]] const bool mirrored = false;
[[vk::constant_id(9)]] const float bias = 0.5f;
RWStructuredBuffer<float> Out;
NOINLINE float gust(uint i) { return settings.wind[i] * gain + settings.table[i]; }
[numthreads(3, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
  uint i = id.x;
  float sum = bias;
  for (uint k = 0; k < settings.rounds; k++) sum += gust(i);
  Out[mirrored ? 2 - i : i] = sum;
}"""
for shader in builds(PUSHED):
    out = array("f", [0] * 3)
    given = {"settings": struct.pack("<3f4xI3i", 1, 2, 3, 2, 10, 20, 30), "Out": out}
    dispatch(shader, given)
    assert list(out) == [24.5, 48.5, 72.5], out
    chosen = {7: struct.pack("<i", -1), 8: struct.pack("<I", 1), 9: struct.pack("<f", 100)}
    dispatch(shader, given, constants=chosen)
    assert list(out) == [154, 136, 118], out
    assert capabilities_of(shader) == {"Shader"}, capabilities_of(shader)
    assert sorted(json.loads(shader.reflection)["spec_ids"]) == [7, 8, 9]
