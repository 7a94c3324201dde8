# REQUIRES: fuzzer
# RUN: rm -rf %t && %python %s %t
# RUN: spvllc-fuzz -seed=1 -runs=20000 -mutate_depth=2 -max_len=12000 -timeout=60 \
# RUN:   -artifact_prefix=%t/ %t
"""Fills a folder with seeds for spvllc-fuzz, made from the other tests."""

import re
import sys
from pathlib import Path

from support.tools import ROOT, SPIRV_TOOLS, SPVLLC, Failure, run

LARGEST = 12000
TESTS = ROOT / "test"
EMPTY_FUNCTION = """%void = OpTypeVoid %type = OpTypeFunction %void
    %f = OpFunction %void None %type %entry = OpLabel OpReturn OpFunctionEnd"""


def compiled(ir):
    for option in "--spirv-ext=all", "-mtriple=spirv-unknown-vulkan1.3-compute":
        try:
            yield run(SPVLLC, "-", "-filetype=obj", option, stdin=ir)
        except Failure:
            continue  # Some tests are of refusals, and some need options.
    yield from re.findall(rb"@(_Z\w+)", ir)[:8]


def seeds():
    # The least that instructions can be added to, and so the quickest to run.
    for model in "Physical32 OpenCL", "Physical64 OpenCL", "Logical GLSL450":
        text = f"OpMemoryModel {model}\n{EMPTY_FUNCTION}"
        yield run(SPIRV_TOOLS / "spirv-as", "-", "-o", "-", stdin=text.encode())
    for source in sorted(TESTS.glob("Reader/*.spvasm")):
        yield run(SPIRV_TOOLS / "spirv-as", source, "-o", "-")
    for source in sorted(TESTS.glob("Reader/Inputs/*.comp")):
        run("glslangValidator", "-V", "--target-env", "vulkan1.1", source, "-o", folder / "0")
        yield (folder / "0").read_bytes()
    for source in sorted(TESTS.glob("**/*.ll")):
        yield from compiled(source.read_bytes())
    for source in sorted(TESTS.glob("**/*.cl")):
        clang = ["clang-22", "--target=spirv64", "-cl-std=CL3.0", "-S", "-emit-llvm", "-o", "-"]
        try:
            yield from compiled(run(*clang, source))
        except Failure:
            continue


folder = Path(sys.argv[1])
folder.mkdir(parents=True)
for number, seed in enumerate(seed for seed in seeds() if len(seed) <= LARGEST):
    (folder / f"seed{number}").write_bytes(seed)
