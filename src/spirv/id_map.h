/* A number for each id of a module. Its size follows the module's, whatever the bound claims. */
#pragma once

#include "spirv/words.h"
#include "support/map.h"

typedef struct IdMap {
    uint32_t *dense;
    uint32_t dense_count;
    Map sparse;
} IdMap;

static inline IdMap id_map_for(Arena *arena, Module module)
{
    uint32_t count = (uint32_t)MIN(module.words[HEADER_BOUND], module.count);
    return (IdMap){NEW(arena, uint32_t, count), count};
}

/* Returns 0 for an id that is absent. */
static inline uint32_t id_map_get(const IdMap *map, Id id)
{
    return id < map->dense_count ? map->dense[id] : map_get(&map->sparse, id);
}

static inline void id_map_put(Arena *arena, IdMap *map, Id id, uint32_t value)
{
    if (id < map->dense_count)
        map->dense[id] = value;
    else
        map_put(arena, &map->sparse, id, value);
}
