# UNSUPPORTED: sanitizer
# RUN: env PYTHONPATH=%root/test:%root/test/Random %python %s CL1.2
# RUN: env PYTHONPATH=%root/test:%root/test/Random %python %s CL2.0
# RUN: env PYTHONPATH=%root/test:%root/test/Random %python %s SPV-IR
"""Kernels compute the same after a trip through -r, with builtins in each form."""

import re
import sys

from generator import FEATURES, generate, module_text

from support.differential import compare, on_device
from support.tools import ROOT, SPVLLC, compile_module, compile_opencl, run

FORM = sys.argv[1]
SOURCES = ["language", "builtins/vector-memory", "builtins/relational", "builtins/work-group"]


def check(module, kernels, items=1):
    ir = run(SPVLLC, "-r", f"--spirv-target-env={FORM}", "-", stdin=module)
    again = compile_module("-", stdin=ir)
    expected = on_device("intel", module, kernels, items)
    compare("intel", kernels, expected, on_device("intel", again, kernels, items))


for name in SOURCES:
    source = (ROOT / f"test/Execute/{name}.cl").read_text()
    items = re.search(r"--items=(\d+)", source)
    kernels = re.findall(r"kernel void (test\w*)\(", source)
    check(compile_opencl(source, "-O2"), kernels, int(items[1]) if items else 1)

first = 10 * ["CL1.2", "CL2.0", "SPV-IR"].index(FORM)
programs = [generate(seed, frozenset(FEATURES), 64, ()) for seed in range(first, first + 10)]
text = module_text(programs).encode()
check(compile_module("-", stdin=text), [f"test{program.seed}" for program in programs])
