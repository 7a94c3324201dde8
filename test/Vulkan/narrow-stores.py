"""Neighbouring bytes belong to different invocations, whichever narrow types the device lacks."""

# RUN: %python %s

import json
from array import array

from support.tools import Shader
from support.vulkan import NARROW, compile_shader, run_kernel

ITEMS, GROUPS = 64, 200
SOURCE = """
kernel void scatter(global uchar *bytes, global ushort *shorts, local uchar *tile) {
  uint id = get_global_id(0), mine = get_local_id(0), count = get_global_size(0);
  tile[mine] = id * 7;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint place = id % 4 * (count / 4) + id / 4;
  bytes[id] += tile[mine ^ 1];
  shorts[place] -= place;
}
"""
COUNT = ITEMS * GROUPS

for without in (NARROW, "Int8,Int16", "StorageBuffer8BitAccess,StorageBuffer16BitAccess", ""):
    shader = compile_shader(SOURCE, "-O2", options=[f"--without={without}"])
    assert isinstance(shader, Shader)
    used = set(json.loads(shader.reflection)["capabilities"])
    assert not used & set(without.split(",")), used
    assert without or {"Int8", "StorageBuffer8BitAccess", "StorageBuffer16BitAccess"} <= used

    octets, shorts = array("B", [200] * COUNT), array("H", [5] * COUNT)
    run_kernel(shader, "scatter", octets, shorts, ITEMS, groups=GROUPS, items=ITEMS)
    assert list(octets) == [(200 + (i ^ 1) * 7) % 256 for i in range(COUNT)], without
    assert list(shorts) == [(5 - i) % 65536 for i in range(COUNT)], without
