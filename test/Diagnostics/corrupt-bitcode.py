"""Some corrupt bitcode crashes LLVM's reader. That too is one diagnostic and status 1."""

# RUN: %python %s
# A sanitizer reports LLVM's crash before spvllc can.
# UNSUPPORTED: sanitizer

import random
import subprocess

from support.tools import ROOT, SPVLLC, run

clang = ["clang-22", "--target=spirv64", "-O2", "-g", "-fdebug-compilation-dir=.", "-emit-llvm"]
bitcode = run(
    *clang, "-c", "-x", "cl", "-", "-o", "-", stdin=(ROOT / "examples/saxpy.cl").read_bytes()
)
rng, refused = random.Random(1), 0
for _ in range(300):
    bit, damaged = rng.randrange(32, 8 * len(bitcode)), bytearray(bitcode)
    damaged[bit // 8] ^= 1 << bit % 8
    command = [SPVLLC, "-", "-filetype=null"]
    done = subprocess.run(command, input=damaged, capture_output=True, timeout=60, check=False)
    assert (done.returncode, done.stderr.count(b"\n")) in ((0, 0), (1, 1)), (bit, done.stderr)
    refused += done.returncode
assert refused > 100, refused
