#include "lift/dominance.h"

/* Vertices are numbered from 1 in depth-first order, and edges from 1 too. */
typedef struct Vertex {
    uint32_t block, parent, semi, dominator;
    uint32_t ancestor, least; /* in the forest of vertices that are done */
    uint32_t bucket, next_in_bucket;
    uint32_t next_child; /* the start of the next child's range */
} Vertex;

typedef struct Links {
    uint32_t out, in;
} Links;

typedef struct Graph {
    const BlockPair *edges;
    Links *first, *next; /* by block and by edge */
    uint32_t *numbers;   /* by block */
    Vertex *vertices;
    uint32_t count;
    uint32_t *path;
} Graph;

static uint32_t visit(Graph *g, uint32_t block, uint32_t parent)
{
    uint32_t v = g->numbers[block] = ++g->count;

    g->vertices[v] = (Vertex){block, parent, v, .least = v};
    return v;
}

static void search(Graph *g)
{
    for (uint32_t v = visit(g, 0, 0); v;) {
        uint32_t *out = &g->first[g->vertices[v].block].out;
        if (!*out) {
            v = g->vertices[v].parent;
            continue;
        }
        uint32_t to = g->edges[*out - 1].to;
        *out = g->next[*out].out;
        v = g->numbers[to] ? v : visit(g, to, v);
    }
}

/* The vertex with the least semidominator on the way to the root of its tree. */
static uint32_t evaluate(Graph *g, uint32_t v)
{
    Vertex *at = g->vertices;
    uint32_t length = 0;

    for (uint32_t u = v; at[at[u].ancestor].ancestor; u = at[u].ancestor)
        g->path[length++] = u;
    while (length--) {
        Vertex *lower = &at[g->path[length]];
        const Vertex *upper = &at[lower->ancestor];
        if (at[upper->least].semi < at[lower->least].semi)
            lower->least = upper->least;
        lower->ancestor = upper->ancestor;
    }
    return at[v].least;
}

static void find_dominators(Graph *g)
{
    Vertex *at = g->vertices;

    for (uint32_t w = g->count; w > 1; w--) {
        for (uint32_t edge = g->first[at[w].block].in; edge; edge = g->next[edge].in) {
            uint32_t v = g->numbers[g->edges[edge - 1].from];
            uint32_t semi = v ? at[evaluate(g, v)].semi : w;
            at[w].semi = MIN(at[w].semi, semi);
        }
        at[w].next_in_bucket = at[at[w].semi].bucket;
        at[at[w].semi].bucket = w;
        uint32_t parent = at[w].ancestor = at[w].parent;
        for (uint32_t v = at[parent].bucket; v; v = at[v].next_in_bucket) {
            uint32_t u = evaluate(g, v);
            at[v].dominator = at[u].semi < at[v].semi ? u : parent;
        }
        at[parent].bucket = 0;
    }
    for (uint32_t w = 2; w <= g->count; w++)
        if (at[w].dominator != at[w].semi)
            at[w].dominator = at[at[w].dominator].dominator;
}

Domain *find_domains(Arena *arena, uint32_t block_count, const BlockPair *edges,
                     uint32_t edge_count)
{
    Graph g = {edges,
               NEW(arena, Links, block_count),
               NEW(arena, Links, edge_count + 1),
               NEW(arena, uint32_t, block_count),
               NEW(arena, Vertex, block_count + 1),
               .path = NEW(arena, uint32_t, block_count)};
    Domain *domains = NEW(arena, Domain, block_count);

    for (uint32_t edge = 1; edge <= edge_count; edge++) {
        BlockPair ends = edges[edge - 1];
        g.next[edge] = (Links){g.first[ends.from].out, g.first[ends.to].in};
        g.first[ends.from].out = g.first[ends.to].in = edge;
    }
    search(&g);
    find_dominators(&g);

    for (Vertex *v = g.vertices + g.count; v > g.vertices; v--) {
        domains[v->block].size++;
        if (v->dominator)
            domains[g.vertices[v->dominator].block].size += domains[v->block].size;
    }
    for (Vertex *v = g.vertices + 1; v <= g.vertices + g.count; v++) {
        uint32_t *next = &g.vertices[v->dominator].next_child;
        domains[v->block].first = *next;
        v->next_child = *next + 1;
        *next += domains[v->block].size;
    }
    return domains;
}
