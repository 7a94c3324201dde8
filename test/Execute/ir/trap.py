"""A driver must not be able to delete the check before a trap."""

# RUN: %python %s

from array import array

from support import opencl
from support.tools import compile_module

MODULE = """
define spir_kernel void @guarded(ptr addrspace(1) %out, i32 %index) {
  %outside = icmp uge i32 %index, 2
  br i1 %outside, label %stop, label %write
stop:
  call void @llvm.trap()
  unreachable
write:
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 7, ptr addrspace(1) %place
  ret void
}"""

device = opencl.Device()
program = device.program(compile_module("-mtriple=spirv64", "-", stdin=MODULE.encode()))
out = device.buffer(bytes(16))
for index in (1, 3):
    program.run("guarded", out, array("i", [index]))
assert out.read("i") == [0, 7, 0, 0], out.read("i")
