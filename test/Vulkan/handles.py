"""Images and samplers pass through calls, choices and memory; printf's records can be decoded."""

# RUN: %python %s

import json
import struct
from array import array

from support.tools import Shader
from support.vulkan import Image, compile_shader, run_kernel

SOURCE = """
constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__attribute__((noinline)) float red(read_only image2d_t image, sampler_t sampler, float x) {
  return read_imagef(image, sampler, (float2)(x, 0.5f)).x;
}
__attribute__((noinline)) int format(read_only image2d_t image) {
  return get_image_channel_order(image) << 16 | get_image_channel_data_type(image);
}

kernel void mix_images(read_only image2d_t a, int n, read_only image2d_t b, sampler_t given,
                       write_only image2d_t c, global int *out) {
  write_imagef(c, (int2)(1, 0), (float4)(red(a, edge, 9), red(b, edge, 0), red(a, given, 1), n));
  out[0] = format(a), out[1] = format(b), out[2] = get_image_width(b);
}

kernel void report(int n) { printf("%d and %ld\\n", n, -5L); }
"""

for level in "-O0", "-O2":
    shader = compile_shader(SOURCE, level)
    first = Image((2, 1, 1), "r32f", array("f", [1, 2]))
    second = Image((3, 1, 1), "rgba8", array("B", [255] * 12))
    result, out = Image((2, 1, 1), "rgba32f", array("f", [0] * 8)), array("i", [0] * 3)
    run_kernel(shader, "mix_images", first, 7, second, "clamp_to_edge,linear,0", result, out)
    assert list(result.pixels) == [0, 0, 0, 0, 2, 1, 1.5, 7], result
    assert list(out) == [0x10B010DE, 0x10B510D2, 3], out

    printed = array("I")
    run_kernel(shader, "report", 42, printf=printed)
    assert isinstance(shader, Shader)
    taken, number, *values = struct.unpack_from("<IIiq", printed)
    assert (taken, values) == (4, [42, -5])
    described = json.loads(shader.reflection)["printf"]["formats"][number]
    assert described == {"text": "%d and %ld\n", "argument_sizes": [4, 8]}, described
