/* The graph of where pointers flow: trace.c builds it, and propagate.c solves it. */
#pragma once

#include "shader/lowering.h"

#define ALL_KINDS UINT32_MAX

typedef struct Edge {
    uint32_t to, next;
    uint32_t kinds; /* a bit for each ObjectKind that passes */
} Edge;

/* A pointer that is loaded, stored or made from an integer. */
typedef struct Transfer {
    uint32_t address; /* a node, or 0 for an integer */
    uint32_t value;
    Id type;
    bool is_store;
    const Word *line;
} Transfer;

typedef struct Tracer {
    Vec(Edge) edges;
    Vec(Transfer) transfers;
    Map memory_nodes; /* by type */
    Words resources;  /* objects, by their bit */
    Words sets;       /* `set_words` for each node */
    uint32_t set_words;
    Words queue;
} Tracer;

/* The kinds of object that a pointer of this type may lead to, as a set of bits. */
uint32_t kinds_in_reach(const Shader *s, Id type);
/* Gives each node its targets, and each object its pack and its usage. */
void solve_graph(Shader *s);
