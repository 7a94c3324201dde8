#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 8) in;
layout(std430, binding = 0) readonly buffer In { uint data[]; } src;
layout(std430, binding = 1) buffer Out { uint data[]; } dst;

void main()
{
    uint i = gl_GlobalInvocationID.x, x = src.data[i], at = 6 * i;
    dst.data[at++] = subgroupAdd(x) + gl_SubgroupInvocationID;
    dst.data[at++] = subgroupExclusiveAdd(x) ^ subgroupInclusiveMax(int(x));
    dst.data[at++] = subgroupBallot(x % 2 == 0).x;
    dst.data[at++] = uint(subgroupAny(x % 8 == 0)) + 2 * uint(subgroupElect());
    dst.data[at++] = subgroupShuffleXor(x, 1) + subgroupBroadcastFirst(x);
    if (x % 3 != 0)
        dst.data[at] = subgroupMin(x);
}
