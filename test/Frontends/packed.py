# RUN: %python %s
"""Bit fields, dot products and float atomics, expanded and as instructions, against Python."""

import random
import struct
from array import array

from support.opencl import Device
from support.tools import compile_opencl

COUNT = 512
SOURCE = """
kernel void fields(global uint4 *in, global uint8 *out)
{
    uint4 x = in[get_global_id(0)];
    out[get_global_id(0)] = (uint8)(
        bitfield_insert(x.x, x.y, x.z, x.w), bitfield_extract_signed(x.x, x.z, x.w),
        bitfield_extract_unsigned(x.xy, x.z, x.w), bit_reverse(x.x), 0, 0, 0);
}

kernel void dots(global uint4 *in, global uint8 *out)
{
    uint4 x = in[get_global_id(0)];
    out[get_global_id(0)] = (uint8)(
        dot(as_uchar4(x.x), as_uchar4(x.y)), dot(as_char4(x.x), as_char4(x.y)),
        dot(as_uchar4(x.x), as_char4(x.y)), dot_4x8packed_su_int(x.x, x.y),
        dot_acc_sat(as_uchar4(x.x), as_uchar4(x.y), x.z),
        dot_acc_sat_4x8packed_ss_int(x.x, x.y, x.w),
        dot_acc_sat_4x8packed_us_int(x.x, x.y, x.w), dot_4x8packed_uu_uint(x.x, x.y));
}

kernel void floats(global int *in, global atomic_float *out)
{
    float x = (char)in[get_global_id(0)];
    atomic_fetch_add(out, x);
    atomic_fetch_sub(out + 1, x);
    atomic_fetch_min(out + 2, x);
    atomic_fetch_max(out + 3, x);
}
"""
rng = random.Random(4)


def signed(value, bits):
    return value - (value >> bits - 1 << bits) if bits else 0


def fields(x, y, offset, count):
    mask = (1 << count) - 1
    inserted = x & ~(mask << offset) | (y & mask) << offset
    low, high = x >> offset & mask, y >> offset & mask
    return inserted, signed(low, count), low, high, int(f"{x:032b}"[::-1], 2), 0, 0, 0


def dots(x, y, unsigned_total, signed_total):
    def dot(formats):
        left, right = (
            struct.unpack("4" + f, struct.pack("I", v))
            for f, v in zip(formats, (x, y), strict=True)
        )
        return sum(a * b for a, b in zip(left, right, strict=True))

    def added(formats):
        return max(-(2**31), min(dot(formats) + signed(signed_total, 32), 2**31 - 1))

    saturated = min(dot("BB") + unsigned_total, 2**32 - 1)
    return *map(dot, ["BB", "bb", "Bb", "bB"]), saturated, added("bb"), added("Bb"), dot("BB")


def field_inputs():
    count = rng.choice([0, 32, rng.randrange(33), rng.randrange(33)])
    offset = rng.choice([32 - count, rng.randrange(33 - count)])
    return rng.getrandbits(32), rng.getrandbits(32), offset, count


def dot_inputs():
    near_ends = 2**32 - 1 - rng.getrandbits(17), 2**31 + rng.randrange(-20000, 20000)
    return rng.getrandbits(32), rng.getrandbits(32), *near_ends


device = Device("intel")
for options in [], ["--spirv-ext=+SPV_KHR_bit_instructions,+SPV_KHR_integer_dot_product,all"]:
    binary = compile_opencl(SOURCE, "-cl-std=CL3.0", options=options)
    assert (b"SPV_KHR_integer_dot_product" in binary) == (b"SPV_" in binary) == bool(options)
    program = device.program(binary)
    for model, inputs in (fields, field_inputs), (dots, dot_inputs):
        cases = [inputs() for _ in range(COUNT)]
        out = device.buffer(bytes(32 * COUNT))
        data = device.buffer(array("I", [x for case in cases for x in case]))
        program.run(model.__name__, data, out, size=COUNT)
        assert out.read("I") == [x % 2**32 for case in cases for x in model(*case)], model

    numbers = [rng.randrange(-128, 128) for _ in range(COUNT)]
    out = device.buffer(bytes(16))
    program.run("floats", device.buffer(array("i", numbers)), out, size=COUNT)
    assert out.read("f") == [sum(numbers), -sum(numbers), min(numbers), max(numbers)]
