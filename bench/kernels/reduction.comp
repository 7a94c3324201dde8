#version 450
#extension GL_GOOGLE_include_directive : require
#include "interface.glsl"

layout(local_size_x = GROUP) in;
shared float sums[GROUP];

void main()
{
    uint x = gl_LocalInvocationID.x, step = gl_NumWorkGroups.x * GROUP;
    float sum = 0;

    for (uint i = gl_GlobalInvocationID.x; i < n; i += step)
        sum += a[i] * b[i];
    sums[x] = sum;
    for (uint width = GROUP / 2; width > 0; width /= 2) {
        barrier();
        if (x < width)
            sums[x] += sums[x + width];
    }
    if (x == 0)
        c[gl_WorkGroupID.x] = sums[0];
}
