"""Runs kernels on a CPU OpenCL runtime, "intel" or "pocl". A process can use only one of them.

device = Device("intel")
out = device.buffer(array("i", [0] * 4))
device.program(binary).run("fill", out, c_int(7), size=4)
assert out.read("i") == [7, 7, 7, 7]
"""

import ctypes as c
import os
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from support.tools import TOOLS, Failure

RUNTIMES = ("intel", "pocl")

DEVICE_TYPE_ALL = 0xFFFFFFFF
MEM_COPY_HOST_PTR = 1 << 5
PROGRAM_BUILD_LOG = 0x1183
R, RGBA = 0x10B0, 0x10B5
UNORM_INT8, SIGNED_INT32, UNSIGNED_INT32, FLOAT = 0x10D2, 0x10D9, 0x10DC, 0x10DE
IMAGE2D, IMAGE3D, IMAGE2D_ARRAY, IMAGE1D, IMAGE1D_ARRAY = range(0x10F1, 0x10F6)
ADDRESS_NONE, ADDRESS_CLAMP_TO_EDGE, ADDRESS_CLAMP, ADDRESS_REPEAT = range(0x1130, 0x1134)
FILTER_NEAREST, FILTER_LINEAR = 0x1140, 0x1141


def sizes(values: Sequence[int]) -> "c.Array[c.c_size_t]":
    return (c.c_size_t * len(values))(*values)


class ImageDescription(c.Structure):
    _fields_ = (
        ("kind", c.c_uint),
        ("extent", c.c_size_t * 3),
        ("layers", c.c_size_t),
        ("pitches", c.c_size_t * 2),
        ("levels_and_samples", c.c_uint * 2),
        ("buffer", c.c_void_p),
    )


@dataclass
class Local:
    """A kernel argument: this many bytes of local memory."""

    size: int


@dataclass
class Memory:
    """A buffer, or an image if it has a region."""

    device: "Device"
    handle: c.c_void_p
    size: int
    region: Sequence[int] = ()

    def read_bytes(self) -> bytes:
        data, zero = c.create_string_buffer(self.size), c.c_size_t(0)
        if self.region:
            name, place = "clEnqueueReadImage", [sizes([0, 0, 0]), sizes(self.region), zero, zero]
        else:
            name, place = "clEnqueueReadBuffer", [zero, c.c_size_t(self.size)]
        self.device.call(name, self.device.queue, self.handle, 1, *place, data, 0, None, None)
        return data.raw

    def read(self, typecode: str) -> list[Any]:
        return list(array(typecode, self.read_bytes()))


@dataclass
class Program:
    device: "Device"
    handle: c.c_void_p

    def run(
        self,
        name: str,
        *arguments: Any,
        size: int | Sequence[int] = 1,
        group: int | Sequence[int] | None = None,
        offset: Sequence[int] | None = None,
    ) -> None:
        """An argument is a Memory, a Local, bytes, or a ctypes value such as a sampler."""
        device = self.device
        kernel = device.create("clCreateKernel", self.handle, name.encode())
        for index, argument in enumerate(arguments):
            if isinstance(argument, Local):
                length, data = argument.size, None
            else:
                data = bytes(argument.handle if isinstance(argument, Memory) else argument)
                length = len(data)
            device.call("clSetKernelArg", kernel, index, c.c_size_t(length), data)
        shapes = [[shape] if isinstance(shape, int) else shape for shape in (offset, size, group)]
        ranges = [sizes(shape) if shape else None for shape in shapes]
        dimensions = 1 if isinstance(size, int) else len(size)
        device.call(
            "clEnqueueNDRangeKernel", device.queue, kernel, dimensions, *ranges, 0, None, None
        )
        device.call("clFinish", device.queue)
        device.call("clReleaseKernel", kernel)


class Device:
    def __init__(self, runtime: str = "intel") -> None:
        os.environ["OCL_ICD_VENDORS"] = str(TOOLS / runtime / "etc/OpenCL/vendors")
        os.environ["POCL_KERNEL_CACHE"] = "0"
        self.library = c.CDLL(str(TOOLS / runtime / "lib/libOpenCL.so.1"))
        platform, self.id = c.c_void_p(), c.c_void_p()
        self.call("clGetPlatformIDs", 1, c.byref(platform), None)
        self.call(
            "clGetDeviceIDs", platform, c.c_uint64(DEVICE_TYPE_ALL), 1, c.byref(self.id), None
        )
        self.context = self.create("clCreateContext", None, 1, c.byref(self.id), None, None)
        self.queue = self.create("clCreateCommandQueueWithProperties", self.context, self.id, None)

    def call(self, name: str, *arguments: object) -> None:
        if status := self.library[name](*arguments):
            raise Failure(f"{name} gave error {status}")

    def create(self, name: str, *arguments: object) -> c.c_void_p:
        function, status = self.library[name], c.c_int()
        function.restype = c.c_void_p
        handle = function(*arguments, c.byref(status))
        if status.value:
            raise Failure(f"{name} gave error {status.value}")
        return c.c_void_p(handle)

    def program(self, code: bytes | str, options: str = "-cl-std=CL3.0") -> Program:
        """Builds a SPIR-V binary, or OpenCL C with the runtime's own compiler."""
        if isinstance(code, str):
            source = c.byref(c.c_char_p(code.encode()))
            handle = self.create("clCreateProgramWithSource", self.context, 1, source, None)
        else:
            handle = self.create("clCreateProgramWithIL", self.context, code, c.c_size_t(len(code)))
        if self.library.clBuildProgram(handle, 1, c.byref(self.id), options.encode(), None, None):
            log = c.create_string_buffer(1 << 22)
            room = c.c_size_t(len(log))
            self.call("clGetProgramBuildInfo", handle, self.id, PROGRAM_BUILD_LOG, room, log, None)
            said = re.sub(r"(?m)^[\w ]+ (started|done)\n", "", log.value.decode(errors="replace"))
            raise Failure(f"the runtime cannot build it: {said}")
        return Program(self, handle)

    def buffer(self, contents: "bytes | array[Any]") -> Memory:
        data, flags = bytes(contents), c.c_uint64(MEM_COPY_HOST_PTR)
        handle = self.create("clCreateBuffer", self.context, flags, c.c_size_t(len(data)), data)
        return Memory(self, handle, len(data))

    def image(
        self,
        contents: "bytes | array[Any]",
        shape: Sequence[int],
        kind: int = IMAGE2D,
        order: int = RGBA,
        channel: int = FLOAT,
    ) -> Memory:
        """The last number in the shape of an array of images counts its layers."""
        data, region = bytes(contents), [*shape, 1, 1][:3]
        layers = shape[-1] if kind in (IMAGE1D_ARRAY, IMAGE2D_ARRAY) else 0
        layout = (
            (c.c_uint * 2)(order, channel),
            c.byref(ImageDescription(kind, sizes(region), layers)),
        )
        handle = self.create(
            "clCreateImage", self.context, c.c_uint64(MEM_COPY_HOST_PTR), *layout, data
        )
        return Memory(self, handle, len(data), region)

    def sampler(
        self, normalized: bool = False, addressing: int = ADDRESS_CLAMP, mode: int = FILTER_NEAREST
    ) -> c.c_void_p:
        return self.create("clCreateSampler", self.context, int(normalized), addressing, mode)


def run_tests(
    runtime: str, code: bytes | str, kernels: Sequence[str], data: bytes, items: int
) -> Iterator[bytes]:
    """The device's side of a differential test."""
    if items == 1:  # Intel's work-item vectoriser would only take time, and sometimes crashes
        os.environ["CL_CONFIG_CPU_VECTORIZER_MODE"] = "1"
    runtime, unoptimised, _ = runtime.partition("-O0")
    device = Device(runtime)
    program = device.program(code, "-cl-std=CL3.0" + " -cl-opt-disable" * bool(unoptimised))
    for kernel in kernels:
        out = device.buffer(bytes(len(data)))
        program.run(kernel, device.buffer(data), out, size=items, group=items)
        yield out.read_bytes()
