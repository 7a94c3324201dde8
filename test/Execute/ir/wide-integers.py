"""Every operation on edge values of many widths, against Python's integers."""

# RUN: %python %s

import itertools
import random

from support import opencl
from support.tools import compile_module

WIDTHS = (1, 2, 7, 24, 33, 63, 65, 128, 200, 1024)


def signed(x, n):
    return x - (x >> n - 1 << n)


def quotient(a, b):
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


def clamp(x, n):
    return max(-(1 << n - 1), min(x, (1 << n - 1) - 1))


# %s is a shift amount in range and %d a divisor that is safe for both kinds of division.
OPERATIONS = {
    "add T %a, %b": lambda a, b, n: a + b,
    "sub T %a, %b": lambda a, b, n: a - b,
    "mul T %a, %b": lambda a, b, n: a * b,
    "udiv T %a, %d": lambda a, b, n: a // (b or 1),
    "urem T %a, %d": lambda a, b, n: a % (b or 1),
    "sdiv T %e, %d": lambda a, b, n: quotient(dividend(a, n), signed(b or 1, n)),
    "srem T %e, %d": lambda a, b, n: remainder(dividend(a, n), signed(b or 1, n)),
    "shl T %a, %s": lambda a, b, n: a << b % n,
    "lshr T %a, %s": lambda a, b, n: a >> b % n,
    "ashr T %a, %s": lambda a, b, n: signed(a, n) >> b % n,
    "call T @llvm.fshl(T %a, T %b, T %b)": lambda a, b, n: (a << n | b) << b % n >> n,
    "call T @llvm.smin(T %a, T %b)": lambda a, b, n: min(signed(a, n), signed(b, n)),
    "call T @llvm.umax(T %a, T %b)": lambda a, b, n: max(a, b),
    "call T @llvm.sadd.sat(T %a, T %b)": lambda a, b, n: clamp(signed(a, n) + signed(b, n), n),
    "call T @llvm.usub.sat(T %a, T %b)": lambda a, b, n: max(a - b, 0),
    "call T @llvm.ctlz(T %a, i1 false)": lambda a, b, n: n - a.bit_length(),
    "call T @llvm.cttz(T %a, i1 false)": lambda a, b, n: (a & -a).bit_length() - 1 if a else n,
    "call T @llvm.ctpop(T %a)": lambda a, b, n: a.bit_count(),
    "call T @llvm.bitreverse(T %a)": lambda a, b, n: int(f"{a:0{n}b}"[::-1], 2),
}


def dividend(a, n):
    """Not the least integer, which overflows when divided by -1."""
    return 0 if a == 1 << n - 1 else signed(a, n)


def remainder(a, b):
    return a - b * quotient(a, b)


def kernel(n, size):
    """Operands arrive with random bits above the nth, as a truncation may leave them."""
    body = "".join(
        f"""%r{i} = {operation}
        %w{i} = zext T %r{i} to W
        %p{i} = getelementptr W, ptr addrspace(1) %results, i32 {i}
        store W %w{i}, ptr addrspace(1) %p{i}, align 8
        """
        for i, operation in enumerate(OPERATIONS)
    )
    text = f"""define spir_kernel void @width{n}(ptr addrspace(1) %in, ptr addrspace(1) %out) {{
        %id = call spir_func i64 @_Z13get_global_idj(i32 0)
        %pair = getelementptr [2 x W], ptr addrspace(1) %in, i64 %id
        %results = getelementptr [{len(OPERATIONS)} x W], ptr addrspace(1) %out, i64 %id
        %both = load [2 x W], ptr addrspace(1) %pair, align 8
        %wide.a = extractvalue [2 x W] %both, 0
        %wide.b = extractvalue [2 x W] %both, 1
        %a = trunc W %wide.a to T
        %b = trunc W %wide.b to T
        %s = urem T %b, {n}
        %d = call T @llvm.umax(T %b, T 1)
        %least = icmp eq T %a, {-(1 << n - 1)}
        %e = select i1 %least, T 0, T %a
        {body} ret void }}
        """
    return text.replace("T", f"i{n}").replace("W", f"i{8 * size}")


def samples(n, rng):
    top, half = 1 << n - 1, 1 << n // 2
    edges = [
        0,
        1,
        -1,
        top,
        top - 1,
        half,
        half - 1,
        -half,
        rng.getrandbits(n),
        rng.getrandbits(n // 3 + 1),
    ]
    return [x % (1 << n) for x in edges]


rng, device = random.Random(1), opencl.Device()
sizes = {n: n // 64 * 8 + 8 for n in WIDTHS}
module = "declare spir_func i64 @_Z13get_global_idj(i32)\n" + "".join(
    map(kernel, WIDTHS, sizes.values())
)
program = device.program(
    compile_module("-mtriple=spirv64", "-", stdin=module.encode()), "-cl-opt-disable"
)
for n, size in sizes.items():
    pairs = list(itertools.product(samples(n, rng), repeat=2))
    dirty = [x | rng.getrandbits(8 * size - n) << n for pair in pairs for x in pair]
    out = device.buffer(bytes(size * len(pairs) * len(OPERATIONS)))
    operands = device.buffer(b"".join(x.to_bytes(size, "little") for x in dirty))
    program.run(f"width{n}", operands, out, size=len(pairs))
    data = out.read_bytes()
    for i, ((a, b), (name, model)) in enumerate(itertools.product(pairs, OPERATIONS.items())):
        found = int.from_bytes(data[i * size : (i + 1) * size], "little")
        assert found == model(a, b, n) % (1 << n), f"i{n} {name}: a={a:#x} b={b:#x} gave {found:#x}"
