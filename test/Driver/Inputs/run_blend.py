"""Runs the `blend` kernel of old-clang.cl, from the bitcode that the argument names."""

import sys
from array import array

from support.opencl import Device
from support.tools import compile_module

device = Device("intel")
image = device.image(array("f", [1, 2, 3, 4, 5, 6, 7, 8]), [2, 1])
values = device.buffer(array("f", [100, 10, 0.5, 0]))
device.program(compile_module(sys.argv[1])).run("blend", image, device.sampler(), values, size=1)
assert values.read("f") == [100, 10, 0.5, 100 * 1 + 10 * 6 + 0.5]
