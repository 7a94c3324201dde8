"""Runs kernels through examples/vulkan-host: on lavapipe, or on the driver in VK_DRIVER_FILES.

out = array("i", [0] * 4)
run_kernel(shader, "fill", out, 7, items=4)
assert list(out) == [7, 7, 7, 7]
"""

import os
import tempfile
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support.tools import SPVLLC, TOOLS, Shader, compile_opencl, run

TRIPLE = "-mtriple=spirv-unknown-vulkan1.3-compute"
NARROW = "Int8,Int16,Int64,Float16,StorageBuffer8BitAccess,StorageBuffer16BitAccess"

if "VK_DRIVER_FILES" not in os.environ:
    os.environ["VK_DRIVER_FILES"] = str(next(TOOLS.glob("lavapipe/share/vulkan/icd.d/*.json")))


@dataclass
class Image:
    extent: tuple[int, int, int]
    format: str
    pixels: "array[Any]"


def compile_shader(source: str, *clang_options: str, options: Sequence[str] = ()) -> bytes:
    return compile_opencl(source, *clang_options, options=[TRIPLE, *options])


def run_kernel(
    shader: bytes,
    kernel: str,
    *arguments: "array[Any] | Image | bytes | float | str",
    groups: int | str = 1,
    items: int | str = 1,
    printf: "array[int] | None" = None,
) -> None:
    """An array is a buffer, and changes in place. Bytes are a plain argument."""
    assert isinstance(shader, Shader)
    with tempfile.TemporaryDirectory() as name:
        folder, buffers = Path(name), list[tuple[Path, "array[Any]"]]()

        def saved(data: "array[Any] | bytes") -> Path:
            path = folder / str(len(list(folder.iterdir())))
            path.write_bytes(bytes(data))
            if isinstance(data, array):
                buffers.append((path, data))
            return path

        def spelled(value: "array[Any] | Image | bytes | float | str") -> object:
            if isinstance(value, Image):
                return ",".join(map(str, [*value.extent, value.format, saved(value.pixels)]))
            if isinstance(value, bytes):
                return f"@{saved(value)}"
            return saved(value) if isinstance(value, array) else value

        options = ["-g", groups, "-l", items] + ([] if printf is None else ["-p", saved(printf)])
        files = saved(shader), saved(shader.reflection.encode())
        run(SPVLLC.with_name("vulkan-host"), *options, *files, kernel, *map(spelled, arguments))
        for path, buffer in buffers:
            buffer[:] = array(buffer.typecode, path.read_bytes())


def run_tests(
    _device: str, shader: bytes, kernels: Sequence[str], data: bytes, items: int
) -> Iterator[bytes]:
    for kernel in kernels:
        out = array("B", bytes(len(data)))
        run_kernel(shader, kernel, array("B", data), out, items=items)
        yield bytes(out)
