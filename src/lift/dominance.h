/* Dominance in a function's graph, by Lengauer and Tarjan's simple algorithm. */
#pragma once

#include "support/arena.h"

/* Blocks are numbered from 0, which is the entry. */
typedef struct BlockPair {
    uint32_t from, to;
} BlockPair;

/* A block dominates those whose `first` lies in its range. An unreachable one has an empty range.
 */
typedef struct Domain {
    uint32_t first, size;
} Domain;

Domain *find_domains(Arena *arena, uint32_t block_count, const BlockPair *edges,
                     uint32_t edge_count);

static inline bool is_dominated(Domain block, Domain by)
{
    return !block.size || block.first - by.first < by.size;
}
