/* Finishes entry points from what each definition refers to: their interfaces, and the execution
 * modes that the functions they reach ask for. All ids here are the module's final ones. */
#pragma once

#include "spirv/grammar.h"
#include "support/map.h"

/* A function, a variable, or a constant that leads to one. */
typedef struct Node {
    Id id;
    SpvStorageClass storage; /* SpvStorageClassMax unless it is a variable */
    uint32_t first_use;      /* of a chain of what it refers to; 0 ends a chain */
    uint32_t last_user;      /* spares recording the same use again and again */
    uint32_t visit;
    Words modes; /* OpExecutionMode, for every entry point that reaches it */
} Node;

typedef struct Use {
    uint32_t node, next;
} Use;

typedef struct EntryPoints {
    Arena *arena;
    Vec(Node) nodes; /* from 1 */
    Vec(Use) uses;   /* from 1 */
    Map node_of_id;
    Words declared; /* OpEntryPoint, without interfaces */
} EntryPoints;

void entry_points_init(EntryPoints *e, Arena *arena);
uint32_t add_node(EntryPoints *e, Id id);
void add_use(EntryPoints *e, uint32_t user, uint32_t used);
void finish_entry_points(EntryPoints *e, Version version, Words *entry_points, Words *modes);
