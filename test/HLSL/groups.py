"""Thread numbers, group-shared memory, and wave operations under divergent control flow."""

# RUN: %python %s

from array import array

from support.hlsl import SIXTEEN_BITS, builds, dispatch

TILES = """

[[vk::ext_builtin_input(24)]] static const uint3 groups;
[[vk::ext_builtin_input(28)]] static const uint3 again;
RWStructuredBuffer<uint4> Out;
groupshared float3 tile[4][4];
groupshared uint sums[16];
static const uint primes[] = {2, 3, 5, 7};
[numthreads(4, 4, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 at : SV_GroupThreadID,
          uint3 group : SV_GroupID, uint i : SV_GroupIndex) {
  tile[at.y][at.x] = float3(id);
  tile[at.y][at.x].z = i;
  sums[i] = primes[at.x] + group.y;
  for (uint reach = 1; reach < 16; reach *= 2) {
    GroupMemoryBarrierWithGroupSync();
    uint before = i >= reach ? sums[i - reach] : 0;
    GroupMemoryBarrierWithGroupSync();
    sums[i] += before;
  }
  Out[again.y * 4 + again.x] = uint4(tile[at.x][at.y].yz, sums[i], groups.y);
}"""
for shader in builds(TILES):
    out = array("I", [0] * 128)
    dispatch(shader, {"Out": out}, (1, 2, 1))
    for n in range(32):
        group, i = divmod(n, 16)
        prefix = sum((2, 3, 5, 7)[k % 4] + group for k in range(i + 1))
        assert list(out[4 * n : 4 * n + 4]) == [4 * group + i % 4, i % 4 * 4 + i // 4, prefix, 2], n

# The wave's own numbers come first. Each case gets a lane's value and those of the lanes with it.
CASES = {
    "WaveActiveSum(v)": lambda v, active: sum(active),
    "WaveActiveSum(float2(v, 1)).x": lambda v, active: sum(active),
    "WaveActiveSum((double)v)": lambda v, active: sum(active),
    "WaveActiveSum((long)v << 32) >> 32": lambda v, active: sum(active),
    "WaveActiveMin(v)": lambda v, active: min(active),
    "WaveActiveMax((short)v)": lambda v, active: max(active),
    "WaveActiveMax((half)v)": lambda v, active: max(active),
    "WaveActiveMin((float)v)": lambda v, active: min(active),
    "WaveActiveMin((uint)v)": lambda v, active: min(active, key=lambda x: x % 2**32),
    "(short)WaveActiveMax((ushort)v)": lambda v, active: max(active, key=lambda x: x % 2**16),
    "WaveActiveCountBits(v > 0)": lambda v, active: sum(x > 0 for x in active),
    "WaveActiveAllTrue(v > -9)": lambda v, active: all(x > -9 for x in active),
    "WaveActiveAnyTrue(v == 4)": lambda v, active: 4 in active,
    "WaveIsFirstLane()": lambda v, active: v == active[0],
    "__builtin_popcount(WaveActiveBallot(v < 0).x)": lambda v, active: sum(x < 0 for x in active),
}
WAVES = """
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;
[numthreads(32, 1, 1)] void main(uint i : SV_GroupIndex) {
  int v = In[i];
  uint at = i * 32, lanes = WaveGetLaneCount();
  Out[at++] = lanes;
  Out[at++] = WaveGetLaneIndex();
  Out[at++] = WaveReadLaneAt(int3(0, v, 0), (WaveGetLaneIndex() + 3) % lanes).y;
  Out[at++] = WaveReadLaneAt(v > 0, 1);
  if (i % 3) { BODY }
}""".replace("BODY", "".join(f"Out[at++] = {case};\n" for case in CASES))
VALUES = [i * 13 % 32 - 14 for i in range(32)]
for shader in builds(WAVES, SIXTEEN_BITS):
    out = array("i", [0] * 1024)
    dispatch(shader, {"In": array("i", VALUES), "Out": out})
    lanes = out[0]
    for i, value in enumerate(VALUES):
        first = i - i % lanes
        active = [VALUES[k] for k in range(first, first + lanes) if k % 3]
        wanted = [lanes, i % lanes, VALUES[first + (i + 3) % lanes], VALUES[first + 1] > 0]
        wanted += [case(value, active) if i % 3 else 0 for case in CASES.values()]
        assert list(out[32 * i : 32 * i + len(wanted)]) == wanted, (i, wanted, out[32 * i :][:32])

# A block that ends in `break` is outside the cycle, yet only its token's iteration may meet there.
LEAVING = """
StructuredBuffer<uint> Keys;
RWStructuredBuffer<uint4> Out;
NOINLINE uint company() { return WaveActiveCountBits(true); }
[numthreads(32, 1, 1)] void main(uint i : SV_GroupIndex) {
  uint key = Keys[i], inner = 0, outer = 0;
  for (uint round = 0; round < Keys[32]; round++) {
    for (uint k = 0; k < Keys[32]; k++)
      if (key == 2 * round + k && k < 2) { inner = company(); break; }
    if (key / 2 == round) { outer = WaveActiveCountBits(true); break; }
  }
  Out[i] = uint4(inner, outer, company(), WaveGetLaneCount());
}"""
KEYS = [i * i // 3 % 6 for i in range(32)]
for shader in builds(LEAVING):
    out = array("I", [0] * 128)
    dispatch(shader, {"Keys": array("I", [*KEYS, 3]), "Out": out})
    lanes = out[3]
    for i, key in enumerate(KEYS):
        wave = KEYS[i - i % lanes :][:lanes]
        wanted = [wave.count(key), sum(other // 2 == key // 2 for other in wave), lanes, lanes]
        assert list(out[4 * i : 4 * i + 4]) == wanted, (i, out)
