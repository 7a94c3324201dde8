"""Runs a module's kernels as host code: the reference that differential tests compare with."""

import ctypes as c
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from support.tools import run

ALIGNMENT = 128  # of an OpenCL buffer
DEVICE_ONLY = re.compile(r'^target .*|\bspir_(kernel|func)\b|syncscope\("[^"]*"\)', re.MULTILINE)


def run_tests(ir: str, kernels: Sequence[str], data: bytes) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "host.so")
        clang = ["clang-22", "-w", "-O0", "-shared", "-fPIC", "-fuse-ld=lld", "-Wl,-Bsymbolic"]
        # compiler-rt has the half and bfloat conversions that Debian's libgcc lacks.
        libraries = ["-rtlib=compiler-rt", "-lm", "-latomic"]
        run(*clang, "-x", "ir", "-", *libraries, "-o", path, stdin=DEVICE_ONLY.sub("", ir).encode())
        library = c.CDLL(str(path))
    room = c.create_string_buffer(2 * len(data) + ALIGNMENT)
    source = c.addressof(room) + -c.addressof(room) % ALIGNMENT
    result = source + len(data)
    for kernel in kernels:
        c.memmove(source, data + bytes(len(data)), 2 * len(data))
        library[kernel](c.c_void_p(source), c.c_void_p(result))
        yield c.string_at(result, len(data))
