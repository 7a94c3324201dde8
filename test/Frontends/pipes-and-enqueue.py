# RUN: %python %s
"""Pipes and device-side enqueue, on the one runtime that has them."""

import ctypes as c
import signal
from array import array

from support.opencl import Device
from support.tools import compile_opencl

PIPES = """
kernel void produce(write_only pipe int2 p)
{
    int i = get_global_id(0);
    int2 packet = (int2)(i, i * i);
    reserve_id_t places = work_group_reserve_write_pipe(p, get_local_size(0));
    if (is_valid_reserve_id(places)) {
        write_pipe(p, places, get_local_id(0), &packet);
        work_group_commit_write_pipe(p, places);
    }
}

kernel void count(read_only pipe int2 p, global int *out) { *out = get_pipe_num_packets(p); }

kernel void consume(read_only pipe int2 p, global int *out)
{
    int2 packet;
    while (read_pipe(p, &packet) == 0)
        out[packet.x] = packet.y;
}
"""
ENQUEUE = """
kernel void parent(global int *out, int step)
{
    queue_t queue = get_default_queue();
    size_t offset[2] = {2, 1}, size[2] = {2, 2}, group[2] = {1, 1};
    clk_event_t filled;
    void (^fill)(void) = ^{ out[get_global_id(0)] = step * get_global_id(0); };

    out[32] = get_kernel_work_group_size(fill) > 0;
    out[33] = enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(8),
        0, NULL, &filled, fill);
    out[34] = enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(8, 4),
        1, &filled, NULL, ^(local void *first, local void *second) {
            local int *a = first, *b = second;
            int i = get_local_id(0);
            a[i] = out[get_global_id(0)];
            b[i] = 100;
            barrier(CLK_LOCAL_MEM_FENCE);
            out[8 + get_global_id(0)] = a[3 - i] + b[3 - i];
        }, 16u, 16u);
    out[35] = enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_2D(offset, size, group),
        ^{ out[16 + 4 * get_global_id(1) + get_global_id(0)] = 1; });
    release_event(filled);
}
"""
QUEUE_PROPERTIES, DEFAULT_ON_DEVICE = 0x1093, 1 | 4 | 8

signal.alarm(240)  # the runtime hangs on some faults
device = Device("intel")
properties = (c.c_uint64 * 3)(QUEUE_PROPERTIES, DEFAULT_ON_DEVICE, 0)
device.create("clCreateCommandQueueWithProperties", device.context, device.id, properties)

for level in "-O0", "-O2":
    program = device.program(compile_opencl(PIPES, "-cl-std=CL2.0", level), "-cl-std=CL2.0")
    pipe = device.create("clCreatePipe", device.context, c.c_uint64(0), 8, 64, None)
    out = device.buffer(array("i", [0] * 32))
    program.run("produce", pipe, size=32, group=8)
    program.run("count", pipe, out)
    assert out.read("i")[0] == 32
    program.run("consume", pipe, out)
    assert out.read("i") == [i * i for i in range(32)]

    program = device.program(compile_opencl(ENQUEUE, "-cl-std=CL2.0", level), "-cl-std=CL2.0")
    out = device.buffer(array("i", [-1] * 36))
    program.run("parent", out, c.c_int(3))
    results = out.read("i")
    assert results[:8] == [3 * i for i in range(8)], results
    assert results[8:16] == [100 + 3 * (i ^ 3) for i in range(8)], results
    assert [i for i in range(16) if results[16 + i] == 1] == [6, 7, 10, 11], results
    assert results[32:] == [1, 0, 0, 0], results
