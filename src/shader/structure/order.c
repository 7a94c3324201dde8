/* Finds the loop nest and numbers the nodes. A loop is a strongly connected component; once the
 * edges to its ways in are turned to its latch, the components left in it are its inner loops. */
#include "shader/structure/flow.h"

constexpr uint32_t FINISHED = UINT32_MAX;

typedef struct Visit {
    uint32_t node, time, edges_left;
} Visit;

/* Tarjan's search, which goes through a component again as soon as it has found it. */
typedef struct Search {
    Flow *f;
    Vec(Visit) path;
    Words open;     /* visited, but in no component yet */
    Words finished; /* in reverse topological order, with each loop in one piece */
    Words doors;
    uint32_t *earliest; /* by node: the earliest open visit that it reaches; 0 if unvisited */
    uint32_t time;
} Search;

static void visit(Search *s, uint32_t index)
{
    const Node *node = &s->f->nodes.at[index];

    s->earliest[index] = ++s->time;
    PUSH(s->f->arena, &s->open, index);
    PUSH(s->f->arena, &s->path, {index, s->time, node->edge_count + (node->tether != 0)});
}

static uint32_t add_node(Flow *f, uint32_t loop)
{
    PUSH(f->arena, &f->nodes, {.loop = loop, .first_edge = f->edges.count});
    return f->nodes.count - 1;
}

static bool is_entered_from_outside(const Flow *f, const Node *node)
{
    for (uint32_t e = node->first_incoming; e; e = f->edges.at[e].next_incoming)
        if (f->nodes.at[f->edges.at[e].source].loop != node->loop)
            return true;
    return false;
}

/* An irreducible loop gets a header of its own, which leads to each door. */
static uint32_t choose_header(Flow *f, uint32_t loop, const Words *doors)
{
    if (doors->count == 1)
        return doors->at[0];

    uint32_t header = add_node(f, loop);
    f->nodes.at[header].edge_count = doors->count;
    FOR_EACH (door, doors)
        PUSH(f->arena, &f->edges, {header, *door, *door});
    return header;
}

static void open_loop(Search *s, const uint32_t *members, uint32_t count)
{
    Flow *f = s->f;
    uint32_t index = f->loops.count;
    Loop loop = {.parent = f->nodes.at[members[0]].loop};

    loop.depth = f->loops.at[loop.parent].depth + 1;
    if (loop.depth > MAX_CONSTRUCT_DEPTH)
        fail_too_deep(f);
    for (uint32_t i = 0; i < count; i++) {
        f->nodes.at[members[i]].loop = index;
        s->earliest[members[i]] = 0;
    }
    s->doors.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (is_entered_from_outside(f, &f->nodes.at[members[i]]))
            PUSH(f->arena, &s->doors, members[i]);

    loop.header = choose_header(f, index, &s->doors);
    loop.latch = add_node(f, index);
    FOR_EACH (door, &s->doors) {
        for (uint32_t e = f->nodes.at[*door].first_incoming; e; e = f->edges.at[e].next_incoming) {
            Edge *edge = &f->edges.at[e];
            edge->target = f->nodes.at[edge->source].loop == index ? loop.latch : loop.header;
        }
    }
    PUSH(f->arena, &f->loops, loop);
    s->earliest[loop.latch] = FINISHED;
    PUSH(f->arena, &s->finished, loop.latch);
    visit(s, loop.header);
}

static bool leads_to_itself(const Flow *f, uint32_t index)
{
    for (uint32_t e = f->nodes.at[index].first_incoming; e; e = f->edges.at[e].next_incoming)
        if (f->edges.at[e].source == index && f->edges.at[e].target == index)
            return true;
    return false;
}

static void close_component(Search *s, uint32_t root)
{
    uint32_t end = s->open.count;

    while (s->open.at[--s->open.count] != root)
        continue;
    if (end - s->open.count > 1 || leads_to_itself(s->f, root)) {
        open_loop(s, s->open.at + s->open.count, end - s->open.count);
        return;
    }
    s->earliest[root] = FINISHED;
    PUSH(s->f->arena, &s->finished, root);
}

static Words find_loops(Flow *f)
{
    /* A node is the door of one loop at most, and a loop adds two nodes at most. */
    Search s = {f, .earliest = NEW(f->arena, uint32_t, 3 * (size_t)f->nodes.count)};

    PUSH(f->arena, &f->loops, {});
    visit(&s, ENTRY);
    while (s.path.count) {
        Visit *top = &s.path.at[s.path.count - 1];
        if (!top->edges_left) {
            s.path.count--;
            if (s.earliest[top->node] == top->time)
                close_component(&s, top->node);
            continue;
        }
        uint32_t next = f->edges.at[f->nodes.at[top->node].first_edge + top->edges_left - 1].target;
        if (!s.earliest[next]) {
            visit(&s, next);
            continue;
        }
        s.earliest[top->node] = MIN(s.earliest[top->node], s.earliest[next]);
        top->edges_left--;
    }
    return s.finished;
}

/* What stands for the edge's source beside its target: a whole loop counts as its header. */
static uint32_t source_beside_target(Flow *f, Edge *edge)
{
    uint32_t around = f->nodes.at[edge->target].loop;

    if (f->loops.at[around].header == edge->target)
        around = f->loops.at[around].parent;
    for (uint32_t l = f->nodes.at[edge->source].loop; l != around; l = f->loops.at[l].parent)
        edge->exited_loop = l;
    return edge->exited_loop ? f->loops.at[edge->exited_loop].header : edge->source;
}

static TreeLink *find_dominators(Flow *f, const Words *reversed)
{
    TreeLink *tree = NEW(f->arena, TreeLink, f->nodes.count);

    for (uint32_t i = reversed->count; i--;) {
        uint32_t index = reversed->at[i];
        Node *node = &f->nodes.at[index];
        const Loop *loop = &f->loops.at[node->loop];

        node->arm_edge = index == loop->latch ? 0 : node->arm_edge;
        tree[index] = leaf_under(tree, index == loop->latch ? loop->header : tree[index].parent);
        for (uint32_t e = 0; e < node->edge_count; e++) {
            Edge *edge = &f->edges.at[node->first_edge + e];
            uint32_t source = source_beside_target(f, edge);
            uint32_t *parent = &tree[edge->target].parent;
            f->nodes.at[edge->target].arm_edge =
                *parent || edge->exited_loop ? 0 : node->first_edge + e;
            *parent = common_ancestor(tree, *parent, source);
        }
    }
    return tree;
}

/* The dominator tree's pre-order. Until the last pass, numbers count from the node's parent. */
static void number_nodes(Flow *f, const Words *reversed, const TreeLink *tree)
{
    Node *nodes = f->nodes.at;
    uint32_t *taken = NEW(f->arena, uint32_t, f->nodes.count);

    FOR_EACH (index, reversed)
        nodes[tree[*index].parent].end += ++nodes[*index].end;
    for (int arms = 1; arms >= 0; arms--) {
        for (uint32_t i = reversed->count; i--;) {
            Node *node = &nodes[reversed->at[i]];
            uint32_t parent = tree[reversed->at[i]].parent;
            if ((node->arm_edge != 0) != arms)
                continue;
            node->number = 1 + taken[parent];
            taken[parent] += node->end;
        }
    }
    f->number_end = reversed->count + 1;
    f->numbered = NEW(f->arena, uint32_t, f->number_end);
    for (uint32_t i = reversed->count; i--;) {
        Node *node = &nodes[reversed->at[i]];
        node->number += nodes[tree[reversed->at[i]].parent].number;
        node->end += node->number;
        f->numbered[node->number] = reversed->at[i];
    }
}

void order_nodes(Flow *f)
{
    Words reversed = find_loops(f);

    number_nodes(f, &reversed, find_dominators(f, &reversed));
    FOR_EACH (edge, &f->edges) {
        Loop *loop = &f->loops.at[edge->exited_loop];
        loop->last_exit = MAX(loop->last_exit, f->nodes.at[edge->target].number);
    }
    FOR_EACH (node, &f->nodes)
        if (node->merge_hint && opcode_of(node->merge_hint) == SpvOpLoopMerge)
            f->loops.at[node->loop].hint = node->merge_hint;
}
