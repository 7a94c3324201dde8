#version 450
layout(local_size_x = 8) in;
struct Item {
    uvec3 position;
    uint mass;
    uint tag;
    uvec2 pair;
};
layout(std140, binding = 0) readonly buffer In {
    uint spaced[8];
    Item items[16];
} src;
layout(std430, binding = 1) buffer Out {
    uint first;
    layout(offset = 48) uint tight[8];
    Item items[];
} dst;

void main()
{
    uint i = gl_GlobalInvocationID.x;
    Item item = src.items[i];
    item.position[i % 3] += src.spaced[i % 8];
    item.pair.y = src.items[15 - i].mass;
    dst.items[i] = item;
    dst.items[i + 16].position = item.position.zxy;
    if (i == 0) {
        dst.tight = src.spaced;
        dst.first = dst.items.length();
    }
}
