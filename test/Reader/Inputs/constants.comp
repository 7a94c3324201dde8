#version 450
layout(local_size_x = 8) in;
layout(std430, binding = 0) readonly buffer In { uint data[]; } src;
layout(std430, binding = 1) buffer Out { uint data[]; } dst;

layout(constant_id = 1) const uint LENGTH = 4;
layout(constant_id = 2) const float SCALE = 1.5;
layout(constant_id = 3) const bool REVERSED = true;
const uint DOUBLED = REVERSED ? LENGTH * 2 + 1 : LENGTH;
const uvec2 PAIR = uvec2(DOUBLED, LENGTH).yx;

void main()
{
    uint i = gl_GlobalInvocationID.x, window[DOUBLED];
    for (uint j = 0; j < DOUBLED; j++)
        window[REVERSED ? DOUBLED - 1 - j : j] = src.data[i + j] >> 16;
    dst.data[i] = uint(float(window[i % DOUBLED]) * SCALE) + PAIR[i % 2];
}
