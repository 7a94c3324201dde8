/* Lays the numbered nodes out as selections and loops. An arm nests in the branch that leads to it,
 * and an edge out of a loop breaks. Every other edge goes from merge to merge until its target's
 * turn comes; where edges for several targets have met, a guard lets the right ones in:
 *
 *     if (a) { if (b) route = X; else route = Y; } else route = Y;
 *     if (route <= X) { X }
 *     Y
 *
 * The recursion is as deep as the constructs nest, which SPIR-V limits. */
#include "shader/structure/flow.h"

/* Drivers take far less nesting than SPIR-V allows. From this depth on only loops nest, and all
 * other nodes follow one another behind guards. */
enum { FLAT_DEPTH = 24 };

/* A jump that has no block to go to yet, or none if `jump` is 0. */
typedef struct Exit {
    uint32_t jump;
    uint32_t first, last; /* its targets' numbers: none is below the first, and one is the last */
    bool routed;          /* ROUTE holds the target */
} Exit;

typedef Vec(Exit) Exits;

typedef struct Nest {
    Flow *f;
    Exits to_merge, to_break; /* stacks, with a part for each open selection or loop */
    uint32_t next;            /* the number of the node whose turn it is */
    uint32_t latch;           /* the innermost loop's, by number */
    uint32_t depth;
} Nest;

static Exit place_until(Nest *n, Exit exit, uint32_t end);

static void connect(Flow *f, uint32_t jump, uint32_t block)
{
    f->jumps.at[jump].to = block;
    f->jumps.at[jump].next_incoming = f->blocks.at[block].first_incoming;
    f->blocks.at[block].first_incoming = jump;
}

static uint32_t add_block(Flow *f, const Exit *exits, uint32_t count)
{
    uint32_t block = f->blocks.count;
    uint32_t dominator = 0;

    PUSH(f->arena, &f->blocks, {});
    for (uint32_t i = 0; i < count; i++) {
        connect(f, exits[i].jump, block);
        dominator = common_ancestor(f->dominators.at, dominator, f->jumps.at[exits[i].jump].from);
    }
    if (count == 1)
        f->blocks.at[block].origin = f->blocks.at[dominator].origin;
    PUSH(f->arena, &f->dominators, leaf_under(f->dominators.at, dominator));
    return block;
}

/* Returns the first. */
static uint32_t add_jumps(Flow *f, uint32_t block, uint32_t count)
{
    f->blocks.at[block].first_jump = f->jumps.count;
    f->blocks.at[block].jump_count = count;
    for (uint32_t i = 0; i < count; i++)
        PUSH(f->arena, &f->jumps, {.from = block});
    return f->jumps.count - count;
}

/* The block that an exit leads into, which is the one it comes from if that is still empty. */
static uint32_t block_after(Flow *f, Exit exit)
{
    const Jump *jump = &f->jumps.at[exit.jump];
    const Block *from = &f->blocks.at[jump->from];

    if (from->jump_count == 1 && !from->body && !from->branches && !from->loop && !jump->sets[DOOR])
        return jump->from;
    return add_block(f, &exit, exit.jump != 0);
}

/* A switch can neither break nor set a selector, so such a case gets a block. */
static Exit out_of_switch(Flow *f, Exit exit)
{
    const Block *from = &f->blocks.at[f->jumps.at[exit.jump].from];

    if (from->jump_count > 1 && from->branches && is_switch(f->nodes.at[from->branches].terminator))
        exit.jump = add_jumps(f, add_block(f, &exit, 1), 1);
    return exit;
}

static Exit set_selector(Flow *f, Exit exit, Selector selector, uint32_t value)
{
    exit = out_of_switch(f, exit);
    f->jumps.at[exit.jump].sets[selector] = value;
    f->has_routes = true;
    return exit;
}

static void open_construct(Nest *n)
{
    if (++n->depth >= MAX_CONSTRUCT_DEPTH)
        fail_too_deep(n->f);
}

/* Ends the header's construct with a block where the exits from `floor` on meet. */
static Exit close_construct(Nest *n, uint32_t header, Exits *stack, uint32_t floor)
{
    Flow *f = n->f;
    Exit met = {.first = UINT32_MAX};
    uint32_t count = stack->count - floor;

    for (uint32_t i = floor; i < stack->count; i++) {
        met.first = MIN(met.first, stack->at[i].first);
        met.last = MAX(met.last, stack->at[i].last);
    }
    met.routed = met.first < met.last;
    for (uint32_t i = floor; met.routed && i < stack->count; i++)
        if (!stack->at[i].routed)
            stack->at[i] = set_selector(f, stack->at[i], ROUTE, stack->at[i].last);

    uint32_t merge = add_block(f, count ? stack->at + floor : nullptr, count);
    f->blocks.at[header].merge = merge;
    met.jump = count ? add_jumps(f, merge, 1) : 0;
    stack->count = floor;
    n->depth--;
    return met;
}

static void go_to_merge(Nest *n, Exit exit)
{
    if (exit.jump)
        PUSH(n->f->arena, &n->to_merge, exit);
}

/* Takes the exit if it leaves the innermost loop, and otherwise returns it. */
static Exit break_if_leaving(Nest *n, Exit exit)
{
    if (!exit.jump || exit.last <= n->latch)
        return exit;
    PUSH(n->f->arena, &n->to_break, out_of_switch(n->f, exit));
    return (Exit){};
}

/* Splits an exit by a test of ROUTE: it keeps the targets up to `limit`, and returns the rest. */
static Exit split_exit(Flow *f, Exit *exit, uint32_t limit, uint32_t first_of_rest)
{
    uint32_t block = block_after(f, *exit);
    uint32_t jump = add_jumps(f, block, 2);
    Exit rest = {jump + 1, first_of_rest, exit->last, true};

    f->blocks.at[block].route_limit = limit;
    *exit = (Exit){jump, exit->first, limit, true};
    return rest;
}

static const Node *target_of(const Flow *f, const Node *node, uint32_t i)
{
    return &f->nodes.at[f->edges.at[node->first_edge + i].target];
}

/* The exit along one of the edges of the node whose terminator the block holds. */
static Exit follow_edge(Nest *n, uint32_t block, uint32_t i)
{
    Flow *f = n->f;
    const Node *node = &f->nodes.at[f->blocks.at[block].branches];
    const Edge *edge = &f->edges.at[node->first_edge + i];
    const Node *target = target_of(f, node, i);
    Exit exit = {f->blocks.at[block].first_jump + i, target->number, target->number};

    if (!target->label && f->loops.at[target->loop].header != edge->destination)
        exit = set_selector(f, exit, DOOR, f->nodes.at[edge->destination].number);
    return break_if_leaving(n, exit);
}

static bool needs_selection(const Nest *n, const Node *node)
{
    if (node->edge_count < 2)
        return false;
    return is_switch(node->terminator) || (target_of(n->f, node, 0)->number <= n->latch &&
                                           target_of(n->f, node, 1)->number <= n->latch);
}

static Exit place_selection(Nest *n, uint32_t block, const Node *node)
{
    Flow *f = n->f;
    uint32_t floor = n->to_merge.count;
    bool nests = n->depth < FLAT_DEPTH;
    uint32_t arms = 0;

    open_construct(n);
    for (uint32_t i = 0; i < node->edge_count; i++) {
        if (nests && target_of(f, node, i)->arm_edge)
            arms++;
        else
            go_to_merge(n, follow_edge(n, block, i));
    }
    while (arms--) {
        const Node *arm = &f->nodes.at[f->numbered[n->next]];
        Exit exit = follow_edge(n, block, arm->arm_edge - node->first_edge);
        /* If no other way goes on, as after an early return, the last arm is the merge. */
        bool is_merge = !arms && n->to_merge.count == floor;
        go_to_merge(n, is_merge ? exit : place_until(n, exit, arm->end));
    }
    return close_construct(n, block, &n->to_merge, floor);
}

static Exit place_terminator(Nest *n, uint32_t block, uint32_t index)
{
    Flow *f = n->f;
    const Node *node = &f->nodes.at[index];
    bool selects = needs_selection(n, node);
    Exit onward = {};

    /* A loop's header can only go on or break. */
    if (f->blocks.at[block].loop && (selects || !node->edge_count))
        block = add_block(f, &(Exit){add_jumps(f, block, 1)}, 1);
    f->blocks.at[block].branches = index;
    add_jumps(f, block, node->edge_count);
    if (selects)
        return place_selection(n, block, node);
    for (uint32_t i = 0; i < node->edge_count; i++) {
        Exit exit = follow_edge(n, block, i);
        onward = exit.jump ? exit : onward;
    }
    return onward;
}

static Exit open_doors(Flow *f, uint32_t block, const Node *header)
{
    Exit exit = {add_jumps(f, block, 1), header->number + 1, 0, true};

    f->blocks.at[block].opens_door = true;
    for (uint32_t i = 0; i < header->edge_count; i++)
        exit.last = MAX(exit.last, target_of(f, header, i)->number);
    return exit;
}

static Exit place_loop(Nest *n, uint32_t header, uint32_t index)
{
    Flow *f = n->f;
    const Node *node = &f->nodes.at[index];
    const Loop *loop = &f->loops.at[node->loop];
    uint32_t floor = n->to_break.count;
    uint32_t outer_latch = n->latch;

    open_construct(n);
    f->blocks.at[header].loop = node->loop;
    n->latch = f->nodes.at[loop->latch].number;
    Exit exit = node->label ? place_terminator(n, header, index) : open_doors(f, header, node);
    exit = place_until(n, exit, n->latch);

    uint32_t latch = add_block(f, &exit, exit.jump != 0);
    connect(f, add_jumps(f, latch, 1), header);
    f->blocks.at[header].continue_target = latch;
    n->next++;
    n->latch = outer_latch;

    /* SPIR-V breaks from one loop at a time. */
    exit = close_construct(n, header, &n->to_break, floor);
    if (loop->last_exit && exit.last > outer_latch)
        break_if_leaving(n, split_exit(f, &exit, loop->last_exit, outer_latch + 1));
    return break_if_leaving(n, exit);
}

/* Places the next node, with its arms or its loop. */
static Exit place_node(Nest *n, Exit exit)
{
    Flow *f = n->f;
    uint32_t index = f->numbered[n->next++];
    Node *node = &f->nodes.at[index];
    uint32_t block = block_after(f, exit);

    node->block = block;
    f->blocks.at[block].body = f->blocks.at[block].origin = node->label ? index : 0;
    if (f->loops.at[node->loop].header == index)
        return place_loop(n, block, index);
    return place_terminator(n, block, index);
}

static Exit place_behind_guard(Nest *n, Exit exit)
{
    Flow *f = n->f;
    uint32_t floor = n->to_merge.count;
    const Node *node = &f->nodes.at[f->numbered[n->next]];
    const Loop *loop = &f->loops.at[node->loop];
    uint32_t end = node->end;

    if (n->depth >= FLAT_DEPTH)
        end =
            1 + (loop->header == f->numbered[n->next] ? f->nodes.at[loop->latch].number : n->next);
    open_construct(n);
    go_to_merge(n, split_exit(f, &exit, n->next, end));

    uint32_t guard = f->jumps.at[exit.jump].from;
    go_to_merge(n, place_until(n, exit, end));
    return close_construct(n, guard, &n->to_merge, floor);
}

static Exit place_until(Nest *n, Exit exit, uint32_t end)
{
    while (n->next < end)
        exit = exit.last == n->next ? place_node(n, exit) : place_behind_guard(n, exit);
    return exit;
}

void build_constructs(Flow *f)
{
    Nest nest = {f, .next = ENTRY, .latch = UINT32_MAX};

    PUSH(f->arena, &f->blocks, {});
    PUSH(f->arena, &f->jumps, {});
    PUSH(f->arena, &f->dominators, {});
    place_until(&nest, (Exit){.last = ENTRY}, f->number_end);
}
