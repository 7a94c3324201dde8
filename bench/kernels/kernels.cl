// Each kernel has a twin in GLSL, in the file of its name.
enum { TILE = 16, GROUP = 256 };

__attribute__((reqd_work_group_size(TILE, TILE, 1)))
kernel void product(global const float *a, global const float *b, global float *c, uint n)
{
    local float tile_a[TILE][TILE], tile_b[TILE][TILE];
    uint x = get_local_id(0), y = get_local_id(1);
    uint column = get_global_id(0), row = get_global_id(1);
    float sum = 0;

    for (uint t = 0; t < n; t += TILE) {
        tile_a[y][x] = a[row * n + t + x];
        tile_b[y][x] = b[(t + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < TILE; k++)
            sum += tile_a[y][k] * tile_b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void reduction(global const float *a, global const float *b, global float *c, uint n)
{
    local float sums[GROUP];
    uint x = get_local_id(0), step = get_global_size(0);
    float sum = 0;

    for (uint i = get_global_id(0); i < n; i += step)
        sum += a[i] * b[i];
    sums[x] = sum;
    for (uint width = GROUP / 2; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (x < width)
            sums[x] += sums[x + width];
    }
    if (x == 0)
        c[get_group_id(0)] = sums[0];
}

__attribute__((reqd_work_group_size(TILE, TILE, 1)))
kernel void stencil(global const float *a, global const float *b, global float *c, uint n)
{
    uint x = get_global_id(0), y = get_global_id(1), i = y * n + x;

    if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
        return;
    c[i] = 0.25f * (a[i - 1] + a[i + 1] + a[i - n] + a[i + n]) - b[i];
}
