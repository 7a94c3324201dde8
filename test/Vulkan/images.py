# RUN: %python %s
"""Images of each shape and kind of texel are read, written and measured; printf records its
strings and vectors."""

import json
import struct
from array import array

from support.vulkan import Image, compile_shader, run_kernel

SOURCE = """
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
const sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
const sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void volume(image3d_t image, global float *out) {
    *out++ = read_imagef(image, (int4)(2, 1, 3, 0)).y;
    *out++ = read_imagef(image, nearest, (int4)(2, 1, 3, 0)).y;
    *out++ = read_imagef(image, nearest, (float4)(2, 1.9f, 30, 0)).y;
    *out++ = read_imagef(image, linear, (float4)(1, 0.5f, 0.5f, 0)).x;
    *out++ = read_imageh(image, nearest, (int4)(1, 0, 0, 0)).x;
    vstore4(convert_float4(get_image_dim(image)), 0, out);
}
kernel void layers(image2d_array_t image, global int *out) {
    *out++ = read_imagei(image, nearest, (int4)(2, 1, 3, 0)).z;
    *out++ = get_image_array_size(image);
    *out++ = get_image_channel_data_type(image) == CLK_SIGNED_INT32;
}
kernel void copy(image1d_buffer_t from, write_only image1d_t line, write_only image3d_t box) {
    write_imageui(line, get_image_width(line) - 1, read_imageui(from, 1));
    write_imagei(box, (int4)(0, 0, get_image_depth(box) - 1, 0), -1);
}
kernel void update(read_write image2d_t image) {
    write_imagef(image, (int2)(0, 1), read_imagef(image, (int2)(1, 0)) * 2);
}
kernel void report(int n) {
    printf("%s 100%% %v3hlf %hhd %s", "text", (float3)(1, 2, n), (char)-n, "");
}
"""


def counting(code, format_name, extent, step=1):
    count = 4 * extent[0] * extent[1] * extent[2]
    return Image(extent, format_name, array(code, [step * i for i in range(count)]))


for level in "-O0", "-O2":
    shader = compile_shader(SOURCE, level, "-cl-std=CL2.0")
    texel = 4 * (2 + 3 * (1 + 2 * 3))

    floats = array("f", [0] * 9)
    run_kernel(shader, "volume", counting("f", "rgba32f", (3, 2, 4)), floats)
    assert list(floats) == [texel + 1] * 3 + [2, 4, 3, 2, 4, 0], floats

    ints = array("i", [0] * 3)
    run_kernel(shader, "layers", counting("i", "rgba32i", (3, 2, 4), -1), ints)
    assert list(ints) == [-texel - 2, 4, 1], ints

    line, box = counting("I", "rgba32ui", (2, 1, 1), 0), counting("i", "rgba32i", (1, 1, 2), 0)
    run_kernel(shader, "copy", counting("I", "rgba32ui", (2, 1, 1), 2**29), line, box)
    assert list(line.pixels) == [0] * 4 + [i << 29 for i in range(4, 8)], line
    assert list(box.pixels) == [0] * 4 + [-1] * 4, box

    square = counting("f", "rgba32f", (2, 2, 1))
    run_kernel(shader, "update", square)
    assert list(square.pixels[8:12]) == [8, 10, 12, 14], square

    printed = array("I")
    run_kernel(shader, "report", 3, printf=printed)
    formats = [entry["text"] for entry in json.loads(shader.reflection)["printf"]["formats"]]
    words, number, text, *numbers, empty = struct.unpack_from("<3I3f4xiI", printed)
    assert (words, numbers) == (8, [1, 2, 3, -3]), printed[:9]
    assert [formats[i] for i in (number, text, empty)] == ["%s 100%% %v3hlf %hhd %s", "text", ""]
