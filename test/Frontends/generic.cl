// RUN: %differential %s --std=CL3.0 --on=intel,pocl

global int counter = 7, *global where = &counter;

static int bump(int *p)
{
    float whole;

    *p += fract(*p * 0.25f, &whole) * 4 + whole;
    return vload2(0, p).x;
}

kernel void test_generic(global int *in, global int *out)
{
    local int shared[2];
    int own[2] = {in[0] & 255};

    shared[0] = in[1] & 255;
    out[0] = *where;
    int *pointers[] = {own, shared, out};
    for (int i = 0; i < 3; i++)
        out[2 + i] = bump(pointers[(i + (in[2] & 1)) % 3]);
    out[5] = to_global(pointers[2]) == out;
    out[6] = to_local(pointers[1]) == shared;
    out[7] = to_private(pointers[0]) == own;
}

kernel void test_blocks(global int *in, global int *out)
{
    int scale = in[0] & 15;
    int (^affine)(int) = ^(int x) { return scale * x + 1; };

    out[0] = affine(in[1] & 255);
}
