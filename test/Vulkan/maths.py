# RUN: %python %s
"""Measures the error of each maths builtin against the host's long double, and holds it to
OpenCL's limit. `maths.py SAMPLES` prints the table of docs/vulkan-maths.md."""

import ctypes as c
import itertools
import math
import os
import random
import sys
import tempfile
from array import array
from typing import NamedTuple

from support.tools import run
from support.vulkan import compile_shader, run_kernel

# With eight lanes and no AVX-512, lavapipe's Trunc and RoundEven are wrong for large doubles.
os.environ["LP_NATIVE_VECTOR_WIDTH"] = "128"


class Function(NamedTuple):
    call: str  # of reals x, y and z and the int n; r and i take a second result
    limit: float  # in ULP; 0.5 is correct rounding
    span: float = 4  # most arguments are within this of zero
    reference: str = ""  # the call itself, if <tgmath.h> has it


PI = "3.14159265358979323846264338327950288L"
F = Function
FUNCTIONS = [
    F("acos(x)", 4, 1),
    F("acosh(x)", 4),
    F("acospi(x)", 5, 1, "acos(x) / PI"),
    F("asin(x)", 4, 1),
    F("asinh(x)", 4),
    F("asinpi(x)", 5, 1, "asin(x) / PI"),
    F("atan(x)", 5),
    F("atan2(x, y)", 6),
    F("atan2pi(x, y)", 6, 4, "atan2(x, y) / PI"),
    F("atanh(x)", 5, 1),
    F("atanpi(x)", 5, 4, "atan(x) / PI"),
    F("cbrt(x)", 2),
    F("cos(x)", 4, 400),
    F("cosh(x)", 4, 100),
    F("cospi(x)", 4, 4, "cospi_(x)"),
    F("degrees(x)", 2, 4, "x * 180 / PI"),
    F("erf(x)", 16),
    F("erfc(x)", 16, 28),
    F("exp(x)", 3, 800),
    F("exp10(x)", 3, 330, "pow(10, x)"),
    F("exp2(x)", 3, 1100),
    F("expm1(x)", 3, 100),
    F("fdim(x, y)", 0.5),
    F("fma(x, y, z)", 0.5, 4, "exact_fma(x, y, z)"),
    F("fmod(x, y)", 0),
    F("fract(x, &r)", 0.5, 4, "fract_(x)"),
    F("frexp(x, &i)", 0),
    F("(frexp(x, &i), i)", 0, 4, "isfinite(x) ? (frexp(x, &i), i) : 0"),
    F("hypot(x, y)", 4),
    F("ilogb(x) / 256", 0, 4, "(isnan(x) ? INT_MAX : ilogb(x)) / 256"),
    F("ldexp(x, n)", 0.5),
    F("length((T3)(x, y, z))", 4.25, 4, "sqrt(x * x + y * y + z * z)"),
    F("lgamma(fabs(x))", 16, 30),
    F("fabs(lgamma(x)) + 8", 16, 30),
    F("(lgamma_r(x, &i), i)", 0, 30, "isnan(x) || (x <= 0 && rint(x) == x) ? 0 : gamma_sign(x)"),
    F("log(x)", 3),
    F("log10(x)", 3),
    F("log1p(x)", 2),
    F("log2(x)", 3),
    F("logb(x)", 0),
    F("modf(x, &r)", 0, 4, "modfl(x, &r)"),
    F("normalize((T2)(x, y)).x", 4, 4, "normal_x(x, y)"),
    F("pow(x, y)", 16, 30),
    F("pown(x, n)", 16, 4, "pow(x, (long double)n)"),
    F("powr(x, y)", 16, 30, "x < 0 || isnan(y * log(x)) ? NAN : pow(fabs(x), y)"),
    F("radians(x)", 2, 4, "x * PI / 180"),
    F("remainder(x, y)", 0),
    F("(remquo(x, y, &i), i % 8)", 0, 4, "isnan(remquo(x, y, &i)) ? 0 : i % 8"),
    F("rootn(x, n)", 16, 4, "rootn_(x, n)"),
    F("round(x)", 0),
    F("rsqrt(x)", 2, 4, "1 / sqrt(x)"),
    F("sign(x)", 0, 4, "isnan(x) ? 0 : copysign(x != 0, x)"),
    F("sin(x)", 4, 400),
    F("(sincos(x, &r), r)", 4, 400, "cos(x)"),
    F("sinh(x)", 4, 100),
    F("sinpi(x)", 4, 4, "sinpi_(x)"),
    F("sqrt(x)", 3),
    F("tan(x)", 5, 400),
    F("tanh(x)", 5, 25),
    F("tanpi(x)", 6, 4, "sinpi_(x) / cospi_(x)"),
    F("tgamma(x)", 16, 180),
]

HOST = f"""
#include <limits.h>
#include <tgmath.h>
#define PI {PI}
typedef long double L;
static L sinpi_(L x) {{
    L r = remainder(x, 2);
    r = fabs(r) > 0.5 ? copysign(1, r) - r : r;
    return r == 0 ? copysign(0, x) : sin(r * PI);
}}
static L cospi_(L x) {{ return sin((0.5 - fabs(remainder(x, 2))) * PI); }}
static L exact_fma(T x, T y, T z) {{ return fma(x, y, z); }}
static L fract_(L x) {{
    if (!isfinite(x) || x == 0) return isnan(x) ? x : copysign(0, x);
    return fmin((T)(x - floor(x)), nextafter((T)1, (T)0));
}}
static L gamma_sign(L x) {{ return x < 0 && fmod(floor(x), 2) ? -1 : 1; }}
static L normal_x(L x, L y) {{
    if (isinf(x) || isinf(y))
        x = isinf(x) ? copysign(1, x) : 0 * x, y = isinf(y) ? 1 : 0 * y;
    return x == 0 && y == 0 ? x : x / sqrt(x * x + y * y);
}}
static L rootn_(L x, int n) {{
    if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
    return copysign(pow(fabs(x), 1.0L / n), n % 2 ? x : 1);
}}
static L reference(int function, L x, L y, L z, int n) {{
    L r;
    int i;
    switch (function) {{ CASES }}
}}
/* A device may flush a subnormal result to zero. */
double error(int function, double x, double y, double z, int n, double result) {{
    L exact = reference(function, x, y, z, n);
    T rounded = exact;
    if (isnan(exact) || isnan(result)) return isnan(exact) && isnan(result) ? 0 : INFINITY;
    if (!signbit(exact) != !signbit(result)) return INFINITY;
    if (exact == 0 || isinf(exact)) return exact == result ? 0 : INFINITY;
    if ((isinf(rounded) && isinf(result)) || (fabs(exact) < SMALLEST && result == 0)) return 0;
    return ldexp(fabs(result - exact), FRACTION - ilogb(fmax(fabs(exact), SMALLEST)));
}}
"""


class Format(NamedTuple):
    name: str
    code: str
    fraction: int
    bias: int


def arguments(form, span, samples):
    """Special values in every pair, and then random ones. None is subnormal."""
    largest = math.ldexp(2 - 2.0**-form.fraction, form.bias)
    sizes = [0.0, 0.5, 1.0, 2.0, 3.0, 10.0, 2.0 ** (1 - form.bias), largest, math.inf]
    special = [math.nan, *sizes, *(-size for size in sizes)]
    counts = [0, 1, -1, 2, -2, 3, -3, 2**31 - 1, -(2**31), 2**24 + 1, 150, -150, 1100]
    rng = random.Random(1)

    def number():
        return rng.choice([-1, 1]) * rng.choice(
            [
                rng.uniform(0, span),
                rng.uniform(0, span) * 2 ** -rng.uniform(0, 10),
                math.ldexp(rng.uniform(1, 1.99), rng.randint(1 - form.bias, form.bias)),
                1 + rng.uniform(-1, 1) * 2 ** -rng.uniform(1, form.fraction),
                rng.randint(1, 2 ** rng.randint(1, 24)) * rng.choice([0.5, math.pi / 2]),
            ]
        )

    rows = [
        (x, y, rng.choice(special), n)
        for (x, y), n in zip(itertools.product(special, special), itertools.cycle(counts))
    ]
    while len(rows) < samples:
        x, y = array(form.code, [number(), number()])
        cancels = rng.random() < 0.3 and 1e-20 < abs(x * y) < 1e20
        z = array(form.code, [-x * y if cancels else number()])[0]
        rows.append((x, y, z, rng.randint(-300, 300) >> rng.randint(0, 6)))
    return rows


def load_reference(form):
    cases = "".join(f"case {i}: return {f.reference or f.call};" for i, f in enumerate(FUNCTIONS))
    macros = [f"-DT={form.name}", f"-DFRACTION={form.fraction}", f"-DSMALLEST=0x1p{1 - form.bias}"]
    with tempfile.NamedTemporaryFile(suffix=".so") as file:
        clang = ["clang-22", "-w", "-shared", "-fPIC", *macros, "-x", "c", "-", "-lm"]
        run(*clang, "-o", file.name, stdin=HOST.replace("CASES", cases).encode())
        error = c.CDLL(file.name).error
    error.argtypes = [c.c_int, c.c_double, c.c_double, c.c_double, c.c_int, c.c_double]
    error.restype = c.c_double
    return error


def measure(form, samples):
    """For each function, the largest error, its arguments and the result."""
    source = "".join(
        f"kernel void f{i}(global T4 *in, global int *ns, global T *out) {{"
        "size_t k = get_global_id(0); T x = in[k].x, y = in[k].y, z = in[k].z, r; int n = ns[k], i;"
        f"out[k] = {f.call}; }}"
        for i, f in enumerate(FUNCTIONS)
    )
    shader = compile_shader(source, *(f"-DT{n}={form.name}{n}" for n in ["", 2, 3, 4]))
    error = load_reference(form)
    inputs = {span: arguments(form, span, samples) for span in {f.span for f in FUNCTIONS}}
    for i, function in enumerate(FUNCTIONS):
        rows = inputs[function.span]
        reals = array(form.code, [value for row in rows for value in (*row[:3], 0)])
        out = array(form.code, [0] * samples)
        counts = array("i", [row[3] for row in rows])
        run_kernel(shader, f"f{i}", reals, counts, out, groups=samples // 64, items=64)
        yield max((error(i, *row, got), row, got) for row, got in zip(rows, out, strict=True))


def main():
    samples = int(sys.argv[1]) if sys.argv[1:] else 2048
    formats = [Format("float", "f", 23, 127), Format("double", "d", 52, 1023)]
    faults = []
    for function, *worst in zip(FUNCTIONS, *(measure(f, samples) for f in formats), strict=True):
        errors = " | ".join(f"{math.ceil(min(w[0], 1e9) * 10) / 10:g}" for w in worst)
        print(f"| `{function.call}` | {errors} | {function.limit:g} |")
        # The reference itself has an error of some thousandths.
        faults += [f"{function.call}: {w}" for w in worst if w[0] > function.limit * 1.01]
    sys.exit("\n".join(faults) or None)


main()
