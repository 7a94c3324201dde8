"""Handles that are chosen, kept in variables and passed to functions, and arrays of resources."""

# RUN: %python %s

from array import array

from support.hlsl import Texels, builds, capabilities_of, dispatch, entry_of, resources_of


def words(*values: int) -> "array[int]":
    return array("I", values)


# A resource that is only declared takes no binding, and one that is only read is not written.
PLAIN = """
RWStructuredBuffer<uint> Idle, In;
[[vk::binding(1)]] RWStructuredBuffer<uint> Fixed;
RWStructuredBuffer<uint> Out;
RWStructuredBuffer<uint> Far : register(space2);
uint sum(RWStructuredBuffer<uint> buffer, uint count) {
  uint total = 0;
  for (uint i = 0; i < count; i++) total += buffer[i];
  return total;
}
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
  Out[i] = sum(In, i + 1) + 10 * sum(Fixed, 2) + Far[0];
}"""
for shader in builds(PLAIN):
    out = words(0, 0)
    dispatch(shader, {"In": words(1, 2), "Fixed": words(3, 4), "Far": words(500), "Out": out})
    assert list(out) == [571, 573], out
    assert {
        name: (each["set"], each["binding"], each["written"])
        for name, each in resources_of(shader).items()
    } == {"In": (0, 0, False), "Fixed": (0, 1, False), "Out": (0, 2, True), "Far": (2, 0, False)}
    assert capabilities_of(shader) == {"Shader"}, capabilities_of(shader)

CHOSEN = """
RWStructuredBuffer<uint> Left, Right, Pool[2];
RWBuffer<uint> Up, Down;
NOINLINE void add(RWStructuredBuffer<uint> buffer, uint at, uint more) { buffer[at] += more; }
NOINLINE RWBuffer<uint> pick(bool up) { if (up) return Up; return Down; }
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  RWStructuredBuffer<uint> mine = Left;
  if (i == 1) mine = Right;
  if (i >= 2) mine = Pool[NonUniformResourceIndex(i - 2)];
  mine[i] += 1;
  add(mine, i, 10);
  RWStructuredBuffer<uint> both[2] = {Right, Left};
  add(both[i & 1], i, 100);
  pick(i < 3)[i] = i + 1;
}"""
for shader in builds(CHOSEN):
    left, right, first, second, up, down = (words(0, 0, 0, 0) for _ in range(6))
    typed = {"Up": Texels("uint1", up), "Down": Texels("uint1", down)}
    dispatch(shader, typed | {"Left": left, "Right": right, "Pool": [first, second]})
    assert [list(each) for each in (left, right, first, second, up, down)] == [
        [11, 100, 0, 100],
        [100, 11, 100, 0],
        [0, 0, 11, 0],
        [0, 0, 0, 11],
        [1, 2, 3, 0],
        [0, 0, 0, 4],
    ]

ARRAYS = """
StructuredBuffer<uint> Grid[2][2];
Buffer<uint> Open[] : register(t0, space1);
AppendStructuredBuffer<uint> Bins[2];
RWBuffer<uint> Out[2];
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex, uint3 group : SV_GroupID) {
  uint value = Grid[group.x][INDEX(i & 1)][0] + Open[INDEX(i % 3)][1];
  Out[INDEX(i / 2)][2 * group.x + i % 2] = value;
  Bins[INDEX(i == 0)].Append(i);
}"""
for shader in builds(ARRAYS, "-DINDEX=NonUniformResourceIndex"):
    outs, counts = [words(0, 0, 0, 0) for _ in range(2)], [words(0), words(0)]
    bins = [words(*[9] * 6), words(9, 9)]
    given = {
        "Grid": [words(100 * k) for k in range(4)],
        "Open": [Texels("uint1", words(0, k + 1)) for k in range(3)],
        "Out": [Texels("uint1", out) for out in outs],
    }
    dispatch(shader, given | {"Bins": bins, "Bins.counter": counts}, (2, 1, 1))
    assert [list(out) for out in outs] == [[1, 102, 201, 302], [3, 101, 203, 301]], outs
    assert [sorted(each) for each in bins] == [[1, 1, 2, 2, 3, 3], [0, 0]], bins
    assert [count[0] for count in counts] == [6, 2]
    assert [resources_of(shader)[name]["count"] for name in given] == [4, 0, 2]
    assert "StorageTexelBufferArrayNonUniformIndexing" in capabilities_of(shader)

UNIFORM = """
RWStructuredBuffer<uint> Out[2];
[numthreads(1, 1, 1)] void main(uint3 group : SV_GroupID) {
  for (uint k = 0; k <= group.y; k++) Out[k][group.y] = 7 + k;
}"""
for shader in builds(UNIFORM):
    outs = [words(0, 0), words(0, 0)]
    dispatch(shader, {"Out": outs}, (1, 2, 1))
    assert outs == [words(7, 7), words(0, 8)]
    assert capabilities_of(shader) == {"Shader", "StorageBufferArrayDynamicIndexing"}

# The optimiser makes one access of these two, whose index then differs between lanes.
MERGED = """
RWStructuredBuffer<uint> Out[2];
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex, uint3 group : SV_GroupID) {
  if (i & 1) Out[group.x][i] = 5; else Out[group.x + 1][i] = 5;
}"""
for shader in builds(MERGED):
    outs = [words(0, 0), words(0, 0)]
    dispatch(shader, {"Out": outs})
    assert outs == [words(0, 5), words(5, 0)], outs
assert "StorageBufferArrayNonUniformIndexing" in capabilities_of(shader)

# Each entry point has its own resources, and runs the constructors of statics once.
LIBRARY = """
RWStructuredBuffer<uint> Shared, Second;
static uint calls = 0;
uint count() { return ++calls; }
static uint start = 10 * count();
export uint unused(uint x) { return x + Second[1]; }
NOINLINE void put(uint at) { Shared[at] = start + count(); }
[shader("compute")] [numthreads(2, 1, 1)] void one(uint i : SV_GroupIndex) { put(i); }
[shader("compute")] [numthreads(1, 2, 1)] void two(uint3 id : SV_GroupThreadID) {
  count();
  put(id.y);
  Second[id.y] = calls;
}"""
for shader in builds(LIBRARY, profile="lib_6_5"):
    shared, second = words(0, 0), words(0, 0)
    dispatch(shader, {"Shared": shared}, entry="one")
    assert list(shared) == [12, 12], shared
    dispatch(shader, {"Shared": shared, "Second": second}, entry="two")
    assert list(shared + second) == [13, 13, 3, 3], shared + second
    assert entry_of(shader, "two")["workgroup_size"] == [1, 2, 1]
