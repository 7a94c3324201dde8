# RUN: %python %s
"""Without device addresses a kernel may follow its own pointers, and never one from the host."""

from array import array

from support.tools import Failure
from support.vulkan import NARROW, compile_shader, run_kernel

PRELUDE = """
#define NOINLINE __attribute__((noinline))
typedef global int *Data;
typedef struct { Data data; size_t count; } Slice;
typedef struct { int table[40]; Data data; Data spare; } Context;
typedef union { size_t bits; Data data; } Pun;
NOINLINE void fill(Slice *slice, Data data, size_t count) { *slice = (Slice){data, count}; }
NOINLINE int last(Slice *slice) { return slice->data[slice->count - 1]; }
NOINLINE int first(Context *context) { return *context->data; }
NOINLINE size_t either(int first, size_t one, size_t other) { return first ? one : other; }
NOINLINE void set(Pun *pun, size_t bits) { pun->bits = bits; }
NOINLINE void *follow(void **place) { return *place; }
global Data kept;
"""

# `in` holds 1, 2, 3 and so on, and `n` is 2. Each leaves 3 in `*out`.
OWN = [
    "Slice s; fill(&s, in, n + 1); *out = last(&s);",
    "Context c; for (int i = 0; i < in[30]; i++) c.table[i] = in[i]; c.data = in + 2;"
    "Context copy = c; *out = first(&copy);",
    "struct { size_t n; Data rows[2]; } t = {n, {out, in}}; *out = t.rows[*in][t.n];",
    "size_t at = (size_t)in; at += 4 * n; *out = *(Data)either(*in, at, (size_t)out);",
    "*out = *(Data)(((size_t)in + 4 * n + 3) & ~(size_t)3);",
    "void *a = in + n, *b = &a; *out = *(int *)follow(follow(&b));",
    "Pun p; set(&p, (size_t)(in + n)); *out = *p.data;",
    "global Data *table = (global Data *)in; table[4] = table[5]; *out = in[n];",
]

FOREIGN = [
    "global Data *table = (global Data *)in; table[n] = out; *out = *table[0];",
    "out[1] = (size_t)in; *out = *(Data)n;",
    "*out = *(Data)either(*in, (size_t)in, n);",
    "*out = *(Data)(n + ((size_t)out - (size_t)in));",
    "*out = *(Data)(n + ((size_t)out & 12));",
    "out[1] = (size_t)in; *out = *(Data)upsample((uint)in[1], (uint)in[0]);",
    "Slice own, s = *(global Slice *)in; fill(&own, in, n); *out = last(&own) + last(&s);",
    "Slice s[2] = {*(global Slice *)in, {in, n}}; *out = last(&s[*out]);",
    "Context c = *(global Context *)in; c.spare = out; Context copy = c; *out = first(&copy);",
    "Pun p = {.data = in}; if (*in) set(&p, n); *out = *p.data;",
    "kept = *(global Data *)in;",
]

BUILDS = [("-O0", []), ("-O2", []), ("-O0", [f"--without={NARROW}"])]


def compiled(bodies, level, options):
    kernels = [
        f"kernel void k{i}(Data in, Data out, ulong n) {{ {body} }}"
        for i, body in enumerate(bodies)
    ]
    return compile_shader(PRELUDE + "\n".join(kernels), "-cl-std=CL2.0", level, options=options)


for level, options in BUILDS:
    module = compiled(OWN, level, options)
    for index, body in enumerate(OWN):
        out = array("i", [0])
        run_kernel(module, f"k{index}", array("i", range(1, 65)), out, 2)
        assert out[0] == 3, (body, level, out)
    for body in FOREIGN:
        try:
            compiled([body], level, options)
        except Failure as failure:
            assert "a pointer that the host wrote" in str(failure), failure
        else:
            raise AssertionError(f"accepted at {level} {options}: {body}")
    compiled(FOREIGN, level, [*options, "--device-addresses"])
