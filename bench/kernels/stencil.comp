#version 450
#extension GL_GOOGLE_include_directive : require
#include "interface.glsl"

layout(local_size_x = TILE, local_size_y = TILE) in;

void main()
{
    uint x = gl_GlobalInvocationID.x, y = gl_GlobalInvocationID.y, i = y * n + x;

    if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
        return;
    c[i] = 0.25 * (a[i - 1] + a[i + 1] + a[i - n] + a[i + n]) - b[i];
}
