#version 450
layout(local_size_x = 8) in;
layout(std430, binding = 0) readonly buffer In { uint data[]; } src;
layout(std430, binding = 1) buffer Out { uint data[]; } dst;

layout(constant_id = 1) const uint LENGTH = 4;
layout(constant_id = 2) const float SCALE = 1.5;
layout(constant_id = 3) const bool REVERSED = true;
const uint DOUBLED = REVERSED ? LENGTH * 2 + 1 : LENGTH;
const uvec2 PAIR = uvec2(DOUBLED, LENGTH).yx;

layout(std140, binding = 2) uniform Settings {
    uint table[4];
    uvec2 extra;
} settings;
layout(push_constant) uniform Push { layout(offset = 8) uint bias; } push;

void main()
{
    uint i = gl_GlobalInvocationID.x, window[DOUBLED];
    for (uint j = 0; j < DOUBLED; j++)
        window[REVERSED ? DOUBLED - 1 - j : j] = src.data[i + j] >> 16;
    dst.data[i] = uint(float(window[i % DOUBLED]) * SCALE) + PAIR[i % 2];
    dst.data[i + 16] = settings.table[i % 4] + settings.extra.y + push.bias;
}
