/* An open-addressed map from a pointer or a number to an index. It cannot be iterated, so no
 * output can depend on its order. */
#pragma once

#include "support/arena.h"

typedef struct MapSlot {
    uint64_t key;
    uint32_t generation; /* the slot is in use while this is one more than the map's */
    uint32_t value;
} MapSlot;

/* Starts zeroed. */
typedef struct Map {
    MapSlot *slots;
    uint32_t capacity, count, generation, shift;
} Map;

void map_grow(Arena *arena, Map *map);

static inline uint64_t pointer_key(const void *pointer)
{
    return (uintptr_t)pointer;
}

static inline uint64_t pair_key(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

/* The high bits of the product depend on all of the key's. */
static inline uint64_t map_home(const Map *map, uint64_t key)
{
    return key * UINT64_C(0x9E3779B97F4A7C15) >> map->shift;
}

static inline MapSlot *map_probe(const Map *map, uint64_t key)
{
    for (uint64_t i = map_home(map, key);; i = (i + 1) & (map->capacity - 1)) {
        MapSlot *slot = &map->slots[i];
        if (slot->key == key || slot->generation <= map->generation)
            return slot;
    }
}

/* Returns 0 for a key that is absent. */
static inline uint32_t map_get(const Map *map, uint64_t key)
{
    if (!map->count)
        return 0;
    MapSlot *slot = map_probe(map, key);
    return slot->generation > map->generation ? slot->value : 0;
}

static inline void map_put(Arena *arena, Map *map, uint64_t key, uint32_t value)
{
    if (map->count >= map->capacity / 2)
        map_grow(arena, map);
    MapSlot *slot = map_probe(map, key);
    map->count += slot->generation <= map->generation;
    *slot = (MapSlot){key, map->generation + 1, value};
}

/* A large map misses the cache on every new key. */
static inline void map_prefetch(const Map *map, uint64_t key)
{
    if (map->slots)
        __builtin_prefetch(&map->slots[map_home(map, key)]);
}

/* Takes constant time. */
static inline void map_clear(Map *map)
{
    map->generation++;
    map->count = 0;
}
