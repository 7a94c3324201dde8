# RUN: %python %s
"""Every way to a maths function gives about the right number: the reduced-accuracy builtins,
-cl-fast-relaxed-math, vectors of half, and doubles without 64-bit integers."""

import math
from array import array

from support.vulkan import NARROW, compile_shader, run_kernel

X, Y = 0.625, 1.375
SAME = (
    "acos asin asinh atan atanh cbrt cos cosh erf exp exp2 expm1 log log10 log2 sin sinh tan tanh"
)
ACCURATE = {f"{name}(x)": getattr(math, name)(X) for name in SAME.split()} | {
    "acosh(y)": math.acosh(Y),
    "atan2(-x, -y)": math.atan2(-X, -Y),
    "exp10(x)": 10**X,
    "pow(-y, (T)3)": (-Y) ** 3,
    "powr(y, x)": Y**X,
    "fmod(-y, x)": math.fmod(-Y, X),
    "fma(x, y, y)": X * Y + Y,
    "sin(x * 2048)": math.sin(X * 2048),
    "distance(x, y)": 2 * (Y - X),
    "normalize(x)": 0.5,
    "dot(x, y)": 4 * X * Y,
    "cross((T)(x.x, y.x, 0, 0), (T)(1, 2, 0, 0)).zzzz": 2 * X - Y,
    "smoothstep((T)0, (T)1, x)": X * X * (3 - 2 * X),
    "mix(x, y, x)": X + (Y - X) * X,
}
REDUCED = {
    f"{prefix}_{call}": value
    for prefix in ("native", "half")
    for call, value in {
        **{
            f"{name}(x)": ACCURATE[f"{name}(x)"]
            for name in ["cos", "exp", "exp2", "exp10", "log", "log2", "log10", "sin", "tan"]
        },
        "powr(y, x)": Y**X,
        "recip(x)": 1 / X,
        "divide(x, y)": X / Y,
        "rsqrt(x)": X**-0.5,
    }.items()
} | {"fast_normalize(x - x)": 0, "fast_length(x)": 2 * X}


def check(element, calls, *clang_options, options=()):
    body = "".join(f"*out++ = ((T)({call})).w;" for call in calls)
    source = f"""#pragma OPENCL EXTENSION cl_khr_fp16 : enable
        kernel void test(global float *out, float a, float b) {{ T x = a, y = b; {body} }}"""
    shader = compile_shader(source, f"-DT={element}4", *clang_options, options=options)
    out = array("f", [0] * len(calls))
    run_kernel(shader, "test", out, X, Y)
    for (call, expected), found in zip(calls.items(), out, strict=True):
        assert math.isclose(found, expected, rel_tol=2e-3), (element, call, found, expected)


check("float", REDUCED)
check("float", ACCURATE, "-cl-fast-relaxed-math")
check("half", ACCURATE)
check("double", ACCURATE, "-cl-fast-relaxed-math", options=[f"--without={NARROW}"])
