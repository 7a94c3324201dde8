"""Runs a module's kernels as host code: the reference that differential tests compare with.

The host leaves out each line that ends in `; device only`, and reads what follows `; host:`."""

import ctypes as c
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from support.tools import run

ALIGNMENT = 128  # of an OpenCL buffer
DEVICE_ONLY = re.compile(
    r'^target .*|^.*; device only$|; host:|\bspir_(kernel|func)\b|syncscope\("[^"]*"\)',
    re.MULTILINE,
)


def run_tests(ir: str, kernels: Sequence[str], data: bytes) -> Iterator[bytes]:
    # LLVM's x86 back end miscompiles some odd vectors, such as an extension of <11 x i1>.
    scalarize = ["opt-22", "-mtriple=x86_64-linux-gnu", "-passes=scalarizer"]
    bitcode = run(*scalarize, stdin=DEVICE_ONLY.sub("", ir).encode())
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "host.so")
        clang = ["clang-22", "-w", "-O0", "-shared", "-fPIC", "-fuse-ld=lld", "-Wl,-Bsymbolic"]
        # compiler-rt has the half and bfloat conversions that Debian's libgcc lacks.
        libraries = ["-rtlib=compiler-rt", "-lm", "-latomic"]
        run(*clang, "-x", "ir", "-", *libraries, "-o", path, stdin=bitcode)
        library = c.CDLL(str(path))
    room = c.create_string_buffer(2 * len(data) + ALIGNMENT)
    source = c.addressof(room) + -c.addressof(room) % ALIGNMENT
    result = source + len(data)
    for kernel in kernels:
        c.memmove(source, data + bytes(len(data)), 2 * len(data))
        library[kernel](c.c_void_p(source), c.c_void_p(result))
        yield c.string_at(result, len(data))
