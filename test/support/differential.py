"""%differential FILE [spvllc options]: runs each kernel named test*(in, out) twice, and compares.

`in` is 4096 fixed random bytes and `out` 4096 zeros. IR is compared with itself as host code,
OpenCL C with what the Intel runtime's own compiler makes of it."""

import argparse
import importlib
import os
import pickle
import random
import re
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from support import host
from support.tools import Failure, compile_module, compile_opencl

INPUT = random.Random(2024).randbytes(4096)
TIME_LIMIT = 240

# The module that drives each device, with run_tests(device, binary, kernels, data, items), and the
# options that spvllc needs for it.
DEVICES = {
    "intel": ("support.opencl", []),
    "intel-O0": ("support.opencl", []),
    "pocl": ("support.opencl", []),
    "lavapipe": ("support.vulkan", ["-mtriple=spirv-unknown-vulkan1.3-compute"]),
}


def isolated(name: str, work: Callable[[], Iterator[bytes]]) -> list[bytes]:
    """Does the work in a child process, since a runtime may crash or hang."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        signal.alarm(TIME_LIMIT)
        try:
            with open(writer, "wb") as pipe:
                try:
                    pickle.dump(list(work()), pipe)
                except Exception as error:  # noqa: BLE001
                    pickle.dump(str(error) or repr(error), pipe)
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as pipe:
        answer = pipe.read()
    if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
        raise Failure(f"{name} died with status {status}")
    results: list[bytes] | str = pickle.loads(answer)
    if isinstance(results, str):
        raise Failure(f"{name}: {results}")
    return results


def on_host(ir: str, kernels: Sequence[str]) -> list[bytes]:
    return isolated("host", lambda: host.run_tests(ir, kernels, INPUT))


def on_device(
    device: str, code: bytes | str, kernels: Sequence[str], items: int = 1
) -> list[bytes]:
    driver = importlib.import_module(DEVICES[device][0])
    return isolated(device, lambda: driver.run_tests(device, code, kernels, INPUT, items))


def options_for(device: str, options: Sequence[str]) -> list[str]:
    return [*DEVICES[device][1], *options]


def first_difference(expected: bytes, actual: bytes) -> int | None:
    return next(
        (at for at, (a, b) in enumerate(zip(expected, actual, strict=True)) if a != b), None
    )


def compare(
    device: str, kernels: Sequence[str], expected: list[bytes], actual: list[bytes]
) -> None:
    faults = []
    for kernel, want, got in zip(kernels, expected, actual, strict=True):
        if not any(want):
            faults.append(f"{kernel} writes nothing but zeros, so it checks nothing")
        elif (at := first_difference(want, got)) is not None:
            row = slice(at & ~15, (at | 15) + 1)
            shown = f"  expected {want[row].hex(' ', 4)}\n  found    {got[row].hex(' ', 4)}"
            faults.append(
                f"{kernel} is wrong on {device} at byte {at}; from byte {row.start}:\n{shown}"
            )
    if faults:
        raise Failure("\n".join(faults))


def check(path: Path, devices: Sequence[str], options: Sequence[str], items: int, std: str) -> None:
    text = path.read_text()
    kernels = re.findall(r"kernel void @?(test\w*)\(", text)
    if not kernels:
        raise Failure(f"{path} has no kernel named test*")
    is_source = path.suffix == ".cl"
    expected = on_device("intel", text, kernels, items) if is_source else on_host(text, kernels)
    for device in devices:
        flags = options_for(device, options)
        if is_source:
            binaries = [
                compile_opencl(text, level, f"-cl-std={std}", options=flags)
                for level in ("-O0", "-O2")
            ]
        else:
            binaries = [compile_module(path, *flags)]
        for binary in binaries:
            compare(device, kernels, expected, on_device(device, binary, kernels, items))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("file", type=Path, help="IR as text, or OpenCL C to try at -O0 and -O2")
    parser.add_argument("--on", default="intel", help="any of " + ",".join(DEVICES))
    parser.add_argument(
        "--items", type=int, default=1, help="the size of OpenCL C's one work-group"
    )
    parser.add_argument("--std", default="CL1.2", help="the version of OpenCL C for clang")
    arguments, options = parser.parse_known_args()
    try:
        check(arguments.file, arguments.on.split(","), options, arguments.items, arguments.std)
    except Failure as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()
