# RUN: %python %s
"""In a random graph, -r accepts a use exactly if every path to it passes the definition."""

import random
import subprocess

from support.tools import SPVLLC, run

START = """OpCapability Addresses OpCapability Kernel OpMemoryModel Physical64 OpenCL
%void = OpTypeVoid %int = OpTypeInt 32 0 %type = OpTypeFunction %void %int
%function = OpFunction %void None %type %x = OpFunctionParameter %int
"""


def reached(successors, avoided):
    seen, work = set(), [0]
    while work:
        if (block := work.pop()) not in seen and block != avoided:
            seen.add(block)
            work += successors[block]
    return seen


def lift(successors, uses):
    text = START
    for block, targets in enumerate(successors):
        text += f"%b{block} = OpLabel %v{block} = OpNot %int %x\n"
        text += "".join(f"%u{a}_{b} = OpNot %int %v{a}\n" for a, b in uses if b == block)
        cases = " ".join(f"{case} %b{target}" for case, target in enumerate(targets[1:]))
        text += f"OpSwitch %x %b{targets[0]} {cases}\n" if targets else "OpReturn\n"
    module = run("spirv-as", "-", "-o", "-", stdin=f"{text} OpFunctionEnd".encode())
    return subprocess.run([SPVLLC, "-r", "-"], input=module, capture_output=True, check=False)


for seed in range(40):
    choose, count = random.Random(seed), 6 + seed
    successors = [
        [
            choose.randrange(1, count) if choose.random() < 0.2 else min(block + step, count - 1)
            for step in range(1, choose.choice([2, 2, 3, 4]))
        ]
        for block in range(count - 1)
    ] + [[]]
    pairs = [(a, b) for b in range(count) for a in range(b)]
    good = [(a, b) for a, b in pairs if b not in reached(successors, a)]
    done = lift(successors, good)
    assert done.returncode == 0, (seed, done.stderr)
    bad = sorted(set(pairs) - set(good))
    for use in choose.sample(bad, min(len(bad), 5)):
        done = lift(successors, [use])
        assert b"does not dominate this use" in done.stderr, (seed, use, done.stderr)
