/* The graph of where pointers flow: trace.c builds it, and propagate.c solves it. */
#pragma once

#include "shader/lowering.h"

constexpr uint32_t ALL_KINDS = UINT32_MAX;

typedef struct Edge {
    uint32_t to, next;
    uint32_t kinds; /* a bit for each ObjectKind that passes */
} Edge;

/* A pointer that is stored; both are nodes. */
typedef struct Store {
    uint32_t address, value;
    const Word *line;
} Store;

/* A pointer that is loaded or made from an integer, and may lead to a buffer. */
typedef struct Arrival {
    Function *function;
    Id value;
    uint32_t holder; /* the alloca of one pointer that it is loaded from, or 0 */
} Arrival;

typedef struct Tracer {
    Vec(Edge) edges;
    Vec(Store) stores;
    Vec(Arrival) arrivals;
    Map memory_nodes; /* by type */
    Words resources;  /* objects, by their bit */
    Words sets;       /* `set_words` for each node */
    uint32_t set_words;
    Words queue;
} Tracer;

void merge_usage(Usage *usage, const Usage *more);
/* The kinds of object that a pointer of this type may lead to, as a set of bits. */
uint32_t kinds_in_reach(const Shader *s, Id type);
/* Gives each node its targets, and each object its pack and its usage. */
void solve_graph(Shader *s);

/* ---- origins.c */

typedef struct Origins Origins;

/* Null if the kernel is too tangled to tell, and then any value may be from the host. */
Origins *find_origins(Shader *s);
bool may_be_from_host(const Origins *origins, const Function *function, Id value);
