#include "support/map.h"

void map_grow(Arena *arena, Map *map)
{
    Map old = *map;

    map->capacity = old.capacity < 1024 ? MAX(4 * old.capacity, 64) : 2 * old.capacity;
    map->shift = 64 - (uint32_t)__builtin_ctz(map->capacity);
    map->slots = NEW(arena, MapSlot, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].generation > old.generation)
            *map_probe(map, old.slots[i].key) = old.slots[i];
    arena_release(arena, old.slots, old.capacity * sizeof *old.slots);
}
