#version 450
layout(local_size_x = 8) in;
layout(std430, binding = 0) readonly buffer In { uint data[]; } src;
layout(std430, binding = 1) buffer Out { uint data[]; } dst;

shared uint tile[8];

void main()
{
    uint lane = gl_LocalInvocationIndex;
    tile[lane] = src.data[gl_GlobalInvocationID.x];
    for (uint step = gl_WorkGroupSize.x / 2; step > 0; step /= 2) {
        barrier();
        if (lane < step)
            tile[lane] += 3 * tile[lane + step];
        memoryBarrierShared();
    }
    barrier();
    dst.data[gl_WorkGroupID.x * 8 + gl_LocalInvocationID.x] = tile[7 - lane] + gl_NumWorkGroups.x;
}
