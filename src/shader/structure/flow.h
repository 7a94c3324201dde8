/* What the steps of the structuriser share. The input's graph is of nodes and edges, and the
 * output's of blocks and jumps. Every array starts with an unused element, so index 0 is none. */
#pragma once

#include "shader/structure.h"

enum { ENTRY = 1, MAX_CONSTRUCT_DEPTH = 1023 };

/* A tree that grows at its leaves, and finds ancestors in logarithmic time. */
typedef struct TreeLink {
    uint32_t parent, depth, far_ancestor;
} TreeLink;

TreeLink leaf_under(const TreeLink *tree, uint32_t parent);
/* If one of the two is 0, the other. */
uint32_t common_ancestor(const TreeLink *tree, uint32_t a, uint32_t b);

/* ---- The input */

/* A block of the input; or, without a label, a loop's latch or an irreducible loop's header. */
typedef struct Node {
    const Word *label, *terminator, *merge_hint;
    Id inside_loop;
    uint32_t first_edge, edge_count; /* one for each distinct successor */
    uint32_t tether;                 /* the edge that OpInsideLoop stands for */
    uint32_t first_incoming;
    bool reachable;

    uint32_t loop;        /* the innermost */
    uint32_t number, end; /* the node dominates those numbered from `number` to before `end` */
    uint32_t arm_edge; /* set for an arm: a node whose only way in is an edge that leaves no loop */

    uint32_t block; /* where its instructions went */
} Node;

typedef struct Edge {
    uint32_t source, destination;
    uint32_t target; /* the destination, or the latch or added header on the way to it */
    uint32_t next_incoming;
    uint32_t exited_loop; /* the outermost */
} Edge;

/* Loop 0 is the function. */
typedef struct Loop {
    uint32_t header, latch, parent, depth;
    uint32_t last_exit; /* the highest number that it exits to within its parent */
    const Word *hint;
} Loop;

typedef struct Definition {
    uint32_t node; /* 0 for the function and its parameters */
    Id type;
} Definition;

/* ---- The output */

/* A jump that cannot go straight to its target leaves the target's number in the variable ROUTE.
 * One that is bound for an irreducible loop leaves the number of its way in in DOOR. */
typedef enum Selector { ROUTE, DOOR, SELECTOR_COUNT } Selector;

typedef struct Jump {
    uint32_t from, to, next_incoming;
    uint32_t sets[SELECTOR_COUNT];
} Jump;

typedef struct Block {
    uint32_t body;     /* the node whose instructions it holds */
    uint32_t branches; /* the node whose terminator it holds */
    uint32_t origin;   /* the node that ran last by its end, if only one can have */
    uint32_t first_jump, jump_count, first_incoming;
    uint32_t merge, loop, continue_target;
    uint32_t route_limit; /* if set, it takes its first jump when ROUTE is at most this */
    bool opens_door;      /* it copies DOOR to ROUTE */
} Block;

typedef struct Flow {
    Arena *arena;
    const Code *function;
    Vec(const Word *) annotations; /* all that belongs to no block */
    Definition *definitions;       /* by local id */
    Vec(Node) nodes;
    Vec(Edge) edges;
    Vec(Loop) loops;
    uint32_t *numbered, number_end; /* nodes by number */

    Vec(Block) blocks; /* each comes after its dominator */
    Vec(Jump) jumps;
    Vec(TreeLink) dominators; /* by block */
    bool has_routes;
} Flow;

static inline uint32_t node_of(const Flow *f, Id local)
{
    return f->definitions[local ^ LOCAL].node;
}

static inline bool is_switch(const Word *terminator)
{
    return opcode_of(terminator) == SpvOpSwitch || opcode_of(terminator) == SpvOpSwitch64;
}

/* The words of a terminator that hold labels: from `first` to before `end`, by `step`. */
typedef struct LabelWords {
    uint32_t first, end, step;
} LabelWords;

LabelWords label_words(const Word *terminator);
bool is_annotation(SpvOp op);
[[noreturn]] void fail_too_deep(const Flow *f);

/* The steps, in order. */
void read_graph(Flow *f);
/* Gives every loop one header and one latch, and numbers the nodes so that all edges lead to
 * higher numbers. A loop, and all that a node dominates, are then ranges; arms come first. */
void order_nodes(Flow *f);
void build_constructs(Flow *f);
Code write_structured(Builder *b, const Flow *f);
