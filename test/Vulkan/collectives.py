# RUN: %python %s
"""Work-group and sub-group functions, in groups that are larger than the array they share and
that end in a short sub-group."""

import itertools
import math
import operator
import random
from array import array

from support.vulkan import compile_shader, run_kernel

SIZE = (7, 5, 3)
ITEMS = math.prod(SIZE)
GROUPS = 2
TYPES = {"int": "i", "uint": "I", "long": "q", "float": "f", "double": "d"}
STEPS = {"add": operator.add, "min": min, "max": max}


def identity(step, code):
    if step == "add":
        return 0
    if code in "fd":
        return math.inf if step == "min" else -math.inf
    bits = 8 * array(code).itemsize - code.islower()
    return 2**bits - 1 if step == "min" else -(2**bits) * code.islower()


def expectations(code):
    """Each call, and what it gives a group with these values."""
    for name, step in STEPS.items():

        def scan(xs, name=name, step=step):
            return list(itertools.accumulate(xs, step, initial=identity(name, code)))

        yield f"work_group_reduce_{name}(x)", lambda xs, scan=scan: scan(xs)[-1:] * ITEMS
        yield f"work_group_scan_inclusive_{name}(x)", lambda xs, scan=scan: scan(xs)[1:]
        yield f"work_group_scan_exclusive_{name}(x)", lambda xs, scan=scan: scan(xs)[:-1]
    yield "work_group_broadcast(x, 2, 3, 1)", lambda xs: [xs[2 + 7 * (3 + 5 * 1)]] * ITEMS
    yield "work_group_all(x < 1000)", lambda xs: [max(xs) < 1000] * ITEMS
    yield "work_group_any(x >= 1000)", lambda xs: [max(xs) >= 1000] * ITEMS
    yield "sub_group_reduce_add(1) == get_sub_group_size()", lambda _: [1] * ITEMS
    yield "sub_group_scan_exclusive_add(1) == get_sub_group_local_id()", lambda _: [1] * ITEMS
    yield (
        "get_global_linear_id() == get_local_linear_id() + 105 * get_group_id(2)",
        lambda _: [1] * ITEMS,
    )


rng = random.Random(1)
for name, code in TYPES.items():
    calls = list(expectations(code))
    body = "".join(f"out[{i * GROUPS * ITEMS} + k] = {call};" for i, (call, _) in enumerate(calls))
    source = f"""kernel void test(global {name} *in, global {name} *out) {{
        size_t k = get_global_linear_id(); {name} x = in[k]; {body} }}"""
    values = [rng.randint(0 if code == "I" else -999, 999) for _ in range(GROUPS * ITEMS)]
    values[-2] = 1000
    out = array(code, [0] * len(calls) * GROUPS * ITEMS)
    shader = compile_shader(source, "-cl-std=CL3.0", "-O2")
    run_kernel(
        shader,
        "test",
        array(code, values),
        out,
        groups=f"1,1,{GROUPS}",
        items="{},{},{}".format(*SIZE),
    )
    for i, (call, expected) in enumerate(calls):
        for group in range(GROUPS):
            start = (i * GROUPS + group) * ITEMS
            found = list(out[start : start + ITEMS])
            assert found == expected(values[group * ITEMS :][:ITEMS]), (name, call, found)
