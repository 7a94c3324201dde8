"""Each kind of argument and variable reaches the kernel where the reflection says."""

# RUN: %python %s

import json
import struct
from array import array

from support.tools import Shader, compile_module
from support.vulkan import NARROW, TRIPLE, compile_shader, run_kernel

SOURCE = """
typedef struct { char tag; long wide; int table[COUNT]; } Record;

global int counter = 40;
constant int offsets[] = {1, 2};
constant int *global chosen = offsets + 1;

kernel void plain(char c, global long *out, short s, float f, long l, int3 v, Record r) {
  if (COUNT < 1000) // a large record is only read, so it needs no copy
    r.table[0] += 1;
  long seen[] = {c, s, f, l, v.z, r.tag, r.wide, r.table[0], r.table[COUNT - 1 - (s > 0)]};
  for (int i = 0; i < 9; i++)
    out[i] = seen[i];
}

__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void reverse(global int *data, local int *first, local int2 *second) {
  uint i = get_local_id(0);
  first[i] = data[i];
  second[i] = (int2)(i, get_local_size(0));
  barrier(CLK_LOCAL_MEM_FENCE);
  data[i] = first[3 - i] * 100 + second[3 - i].x * 10 + second[i].y;
}

kernel void count(global int *out) {
  // The index is 0. lavapipe would load from a uniform address in a branch that is not taken.
  out[get_global_id(0)] = atomic_add(&counter, chosen[get_global_id(0) / 64]);
}
kernel void caller(global int *out) { count(out + 1); }

int kind_of(int *p) { return 100 * !!to_global(p) + 10 * !!to_local(p) + !!to_private(p) + *p; }
kernel void spaces(global int *out, local int *shared) {
  int own = 1000;
  *shared = 2000;
  out[1] = kind_of(&own), out[2] = kind_of(shared), out[3] = kind_of(out);
  out[0] = 10 * get_fence((int *)out) + get_fence((int *)shared);
}
"""


def check_plain(shader, count, kind):
    assert json.loads(shader.reflection)["kernels"][0]["plain_data"]["kind"] == kind
    record = struct.pack(f"<b7xq{count}i", -9, 1 << 40, *range(10, 10 + count))
    out = array("q", [0] * 9)
    run_kernel(
        shader, "plain", -3, out, -300, 2.0, -(1 << 50), struct.pack("4i", 1, 2, 3, 0), record
    )
    expected = [-3, -300, 2, -(1 << 50), 3, -9, 1 << 40, 10 + (count < 1000), 9 + count]
    assert list(out) == expected, out


def check_the_rest(shader):
    data = array("i", [1, 2, 3, 4])
    run_kernel(shader, "reverse", data, 16, 32)
    assert list(data) == [434, 324, 214, 104], data

    out = array("i", [0] * 6)
    run_kernel(shader, "count", out, groups=2, items=3)
    assert sorted(out) == list(range(40, 52, 2)), out
    out = array("i", [0] * 3)
    run_kernel(shader, "caller", out, items=2)
    assert out[0] == 0 and sorted(out[1:]) == [40, 42], out

    out = array("i", [3000, 0, 0, 0])
    run_kernel(shader, "spaces", out, 4)
    assert list(out) == [21, 1001, 2010, 3100], out


for clang, options in [
    (["-O0"], []),
    (["-O2"], [f"--without={NARROW}"]),
    (["-O2"], ["--device-addresses"]),
    (["-O0", "--target=spir"], []),
    (["-O2"], ["--target-env=vulkan1.1"]),
    (["-O2"], ["--clspv-reflection"]),
]:
    module = compile_shader(SOURCE, "-cl-std=CL2.0", "-DCOUNT=2", *clang, options=options)
    check_plain(module, 2, "push_constants")
    check_the_rest(module)

for size, where in (100, "uniform_buffer"), (5000, "storage_buffer"):
    check_plain(compile_shader(SOURCE, "-cl-std=CL2.0", f"-DCOUNT={size}", "-O2"), size, where)

# External work-group arrays start together, and any name stays text in the JSON.
DYNAMIC = rb"""
@words = external addrspace(3) global [0 x i32]
@reals = external addrspace(3) global [0 x float]
define spir_kernel void @dynamic(ptr addrspace(1) %"a\22\5C\0A\FF\C3\A9") {
  store float 1.0, ptr addrspace(3) getelementptr (float, ptr addrspace(3) @reals, i32 5)
  %bits = load i32, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @words, i32 5)
  store i32 %bits, ptr addrspace(1) %"a\22\5C\0A\FF\C3\A9"
  ret void
}
"""
module = compile_module("-", TRIPLE, stdin=DYNAMIC)
assert isinstance(module, Shader)
assert json.loads(module.reflection)["kernels"][0]["arguments"][0]["name"] == 'a"\\\n\xff\xe9'
result = array("I", [0])
run_kernel(module, "dynamic", result, 24)
assert list(result) == [0x3F800000]
