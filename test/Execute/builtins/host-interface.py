"""Work-item functions, arguments, images and printf, against values worked out here."""

# RUN: %python %s intel | FileCheck %s
# RUN: %python %s pocl | FileCheck %s
# CHECK-COUNT-2: -7 0x00ff 2.50 text 1,2,3,4 4294967296 c%

import itertools
import struct
import sys
from array import array
from ctypes import c_char, c_double, c_int64

from support import opencl
from support.tools import compile_opencl

SOURCE = r"""
kernel void work_item(global uint *out, uint dimension) {
    size_t x = get_global_id(0) - 10, y = get_global_id(1) - 20;
    out += 8 * (4 * y + x);
    out[0] = get_global_id(dimension), out[1] = get_local_id(dimension);
    out[2] = get_group_id(dimension), out[3] = get_global_size(dimension);
    out[4] = get_local_size(dimension), out[5] = get_num_groups(dimension);
    out[6] = get_global_offset(dimension), out[7] = get_work_dim();
}

typedef struct { char small; int large[2]; } Pair;
kernel void arguments(global long *out, char a, long b, double c, float3 d, Pair e,
                      constant int *f, local int *g) {
    g[1] = f[1];
    e.large[0]++;
    out[0] = a, out[1] = b, out[2] = c, out[3] = d.z, out[4] = e.small + e.large[0], out[5] = g[1];
}

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE |
                             CLK_FILTER_NEAREST;
kernel void images(read_only image2d_t in, write_only image2d_t out, sampler_t linear,
                   read_only image3d_t volume, global float4 *seen) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, read_imagef(in, nearest, at + (int2)(1, 0)));
    if (at.x || at.y)
        return;
    seen[0] = read_imagef(in, linear, (float2)(1, 0.5f));
    seen[1] = read_imagef(in, (int2)(2, 1));
    seen[2] = convert_float4(read_imagei(volume, nearest, (int4)(1, 0, 1, 0)));
    seen[3] = (float4)(get_image_width(in), get_image_height(out), get_image_depth(volume),
                       get_image_dim(in).y);
    seen[4] = (float4)(get_image_channel_data_type(in) == CLK_FLOAT,
                       get_image_channel_order(in) == CLK_RGBA, 0, 0);
}

kernel void print(char small) {
    printf("%d 0x%04x %.2f %s %v4hld %lu %c%%\n", small, 255, 2.5f, "text", (int4)(1, 2, 3, 4),
           1ul << 32, 'c');
}
"""


def check_work_item(device, program):
    size, group, offset = (4, 6, 1), (2, 3, 1), (10, 20, 0)
    for dimension in range(4):  # past the last, sizes are 1 and ids 0
        out, d = device.buffer(bytes(4 * 8 * 24)), min(dimension, 2)
        which = struct.pack("I", dimension)
        program.run("work_item", out, which, size=size[:2], group=group[:2], offset=offset[:2])
        expected = []
        for y, x in itertools.product(range(6), range(4)):
            at = (x, y, 0)[d]
            expected += [offset[d] + at, at % group[d], at // group[d], size[d], group[d]]
            expected += [size[d] // group[d], offset[d], 2]
        assert out.read("I") == expected, (dimension, out.read("I"))


def check_arguments(device, program):
    out, table = device.buffer(bytes(48)), device.buffer(array("i", [5, 6]))
    numbers = c_char(253), c_int64(1 << 40), c_double(9), struct.pack("4f", 1, 2, 3, 0)
    program.run("arguments", out, *numbers, struct.pack("bii", 1, 20, 0), table, opencl.Local(8))
    assert out.read("q") == [-3, 1 << 40, 9, 3, 22, 6], out.read("q")


def check_images(device, program):
    def texel(x, y):
        return list(range(4 * (3 * y + x), 4 * (3 * y + x) + 4))

    source, target = device.image(array("f", range(24)), (3, 2)), device.image(bytes(96), (3, 2))
    volume = device.image(
        array("i", range(-48, 0)), (2, 2, 3), opencl.IMAGE3D, channel=opencl.SIGNED_INT32
    )
    linear, seen = device.sampler(mode=opencl.FILTER_LINEAR), device.buffer(bytes(80))
    program.run("images", source, target, linear, volume, seen, size=(3, 2))
    assert target.read("f") == [c for y in range(2) for x in (1, 2, 2) for c in texel(x, y)]
    expected = [2, 3, 4, 5, *texel(2, 1), -28, -27, -26, -25, 3, 2, 3, 2, 1, 1, 0, 0]
    assert seen.read("f") == expected, seen.read("f")


device = opencl.Device(sys.argv[1])
for level in ("-O0", "-O2"):
    program = device.program(compile_opencl(SOURCE, level))
    check_work_item(device, program)
    check_arguments(device, program)
    check_images(device, program)
    program.run("print", c_char(249))
