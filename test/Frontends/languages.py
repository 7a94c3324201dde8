# RUN: %python %s intel
# RUN: %python %s pocl
"""Runs a kernel from each front end, unoptimised and optimised."""

import ctypes as c
import functools
import math
import struct
import sys
from array import array
from pathlib import Path

from support.opencl import Device, Local
from support.tools import compile_module, compile_opencl, run

INPUTS = Path(__file__).parent / "Inputs"
OFFLOAD = ["--offload=spirv64", "--offload-device-only", "-nogpuinc", "-nogpulib"]
device = Device(sys.argv[1])


def programs(name, *clang_options, at=("-O0", "-O2")):
    for level in at:
        bitcode = run("clang-22", *clang_options, level, "-emit-llvm", "-c", INPUTS / name, "-o-")
        yield device.program(compile_module("-", "--spirv-ext=all", stdin=bitcode))


@functools.cache
def address_reader():
    source = "kernel void where(global int *p, global ulong *out) { *out = (ulong)p; }"
    return device.program(compile_opencl(source))


def address_of(buffer):
    """For a pointer that a kernel gets inside a struct."""
    out = device.buffer(bytes(8))
    address_reader().run("where", buffer, out)
    return out.read_bytes()


def check(found, expected):
    assert found == expected, (found, expected)


def hip_and_cuda():
    numbers = [i * i + 7 for i in range(32)]
    expected = [0.0] * 5
    for i, number in enumerate(numbers):
        remainder = (number + 3 * (i >> 1 & 1)) % 5
        chosen = 4 - remainder if i & 1 else remainder
        expected[chosen] += [0.5, 2.0][chosen & 1]
    # PoCL mistakes any work-group variable that both a kernel and its callee name.
    inlining = "-DINLINING=" + ("always_inline" if sys.argv[1] == "pocl" else "noinline")
    for language, level in ("hip", "-O0"), ("cuda", "-O2"):
        for program in programs("histogram.hip", "-x", language, inlining, *OFFLOAD, at=[level]):
            data, out = device.buffer(array("i", numbers)), device.buffer(bytes(20))
            settings = struct.pack("iff", 5, 0.5, 2.0)
            program.run("histogram", data, out, settings, Local(20), size=32, group=8)
            check(out.read("f"), expected)


def hip_for_amd():
    out = device.buffer(bytes(12))
    program = device.program(compile_module(INPUTS / "by-reference.ll"))
    program.run("pick", out, struct.pack("4i", 2, 10, 20, 30))
    check(out.read("i"), [30, 2, 10])


def sycl():
    numbers = [-300, 7, 1000, 21, -1, 338, 12, 2]
    expected = [max(numbers), 9, *[0] * 14]
    for i, x in enumerate(numbers):
        low, high = struct.unpack("bb", struct.pack("h", x))
        expected += [i % 4, 41, sum(numbers[i & 4 : i + 1]), x % 2**32 * 0x80000001 >> 32, -1]
        expected += [abs(x), max(x % 2**32, 5), math.frexp(x)[1], numbers[6]]
        expected += [min(max(math.ceil(x * 0.75), 0), 255), low + 2 * high, (x >> 2 & 7 ^ 4) - 4]
        expected += [1, 0, 0, 0]
    for program in programs("friendly.cpp", "-fsycl", "-fsycl-device-only"):
        out = device.buffer(bytes(4 * len(expected)))
        captures = address_of(device.buffer(array("i", numbers))) + address_of(out)
        program.run("_ZTSZ6submitPiS_E8Friendly", captures, size=8, group=4)
        check(out.read("I"), [x % 2**32 for x in expected])


def plain_c():
    for program in programs("words.c", "--target=spirv64", "-ffreestanding"):
        out = device.buffer(bytes(64))
        program.run("measure", out, size=8, group=4)
        check(out.read("i"), [8, -5, 12, -4, 10, -6, 14, -7, 0, 0, 0, 1, 0, 0, 0, 1])


def cpp_for_opencl():
    for program in programs("shapes.clcpp", "--target=spirv64"):
        out = device.buffer(bytes(16))
        program.run("accumulate", out, c.c_int(3), size=4)
        check(out.read("i"), [10, 13, 19, 28])


def mlir():
    data = device.buffer(array("f", [0.5, 2.5, 0.5, -7.0, 0.5, 3.5]))
    program = device.program(compile_module(INPUTS / "memref.ll"))
    program.run("strided", data, data, *map(c.c_int64, [1, 3, 2]), size=3)
    check(data.read("f"), [0.5, 2.0, 0.5, 1.0, 0.5, 4.0])


for front_end in hip_and_cuda, hip_for_amd, sycl, plain_c, cpp_for_opencl, mlir:
    print(front_end.__name__, flush=True)
    front_end()
