# UNSUPPORTED: sanitizer
# RUN: %python %s %t.spv
"""Each GLSL shader writes the same bytes on lavapipe before and after a trip through LLVM IR."""

import random
import sys
from pathlib import Path

from support.differential import compare
from support.hlsl import DESCRIPTOR_TYPES, STAGES, Job
from support.tools import SPVLLC, compile_module, run

INPUT, BEFORE = (random.Random(seed).randbytes(4096) for seed in (1, 2))


def output_of(shader):
    out, job = bytearray(BEFORE), Job()
    job.add("shader", STAGES["compute"], "main", data=shader)
    for binding, kind, data in (0, "storage", INPUT), (1, "storage", out), (2, "uniform", INPUT):
        job.add("descriptor", 0, binding, DESCRIPTOR_TYPES[f"{kind}_buffer"], 0, data=data)
    job.add("push", data=INPUT[:16])
    job.run("dispatch", 2, 1, 1)
    return bytes(out)


original = Path(sys.argv[1])
sources = sorted(Path(__file__).with_name("Inputs").glob("*.comp"))
assert len(sources) >= 10
for source in sources:
    # The first has BufferBlock and no OpCopyLogical.
    for environment in "vulkan1.0", "vulkan1.3":
        if environment == "vulkan1.0" and "subgroup" in source.read_text():
            continue
        run("glslangValidator", "-V", "--target-env", environment, source, "-o", original)
        ir = run(SPVLLC, "-r", original, "-o", "-")
        again = compile_module("-", "--target-env=vulkan1.3", stdin=ir)
        expected = output_of(original.read_bytes())
        assert expected != BEFORE, source
        compare(environment, [source.name], [expected], [output_of(again)])
