/* The structuriser's steps in order, and the trees that they share. */
#include "shader/structure/flow.h"

static bool has_branches(const Code *function)
{
    unsigned labels = 0;

    FOR_EACH_INSTRUCTION (inst, function->words, function->count)
        if (opcode_of(inst) == SpvOpLabel && ++labels > 1)
            return true;
    return false;
}

Code structure_control_flow(Builder *b, const Code *function)
{
    Flow flow = {.arena = b->arena, .function = function};

    if (!has_branches(function))
        return *function;
    read_graph(&flow);
    order_nodes(&flow);
    build_constructs(&flow);
    return write_structured(b, &flow);
}

void fail_too_deep(const Flow *f)
{
    fail(
        f->arena->failure,
        "loops nest deeper than SPIR-V's limit of %d constructs; move the inner ones to a function",
        MAX_CONSTRUCT_DEPTH);
}

/* Far ancestors lie at the distances of a skew-binary number, as in Myers's random-access stack. */
TreeLink leaf_under(const TreeLink *tree, uint32_t parent)
{
    const TreeLink *near = &tree[parent];
    const TreeLink *far = &tree[near->far_ancestor];
    bool equal_spans = near->depth - far->depth == far->depth - tree[far->far_ancestor].depth;

    return (TreeLink){parent, near->depth + 1, equal_spans ? far->far_ancestor : parent};
}

static uint32_t ancestor_at(const TreeLink *tree, uint32_t a, uint32_t depth)
{
    while (tree[a].depth > depth)
        a = tree[tree[a].far_ancestor].depth >= depth ? tree[a].far_ancestor : tree[a].parent;
    return a;
}

uint32_t common_ancestor(const TreeLink *tree, uint32_t a, uint32_t b)
{
    if (!a || !b)
        return a | b;
    a = ancestor_at(tree, a, tree[b].depth);
    b = ancestor_at(tree, b, tree[a].depth);
    while (a != b) {
        bool meet_far = tree[a].far_ancestor == tree[b].far_ancestor;
        a = meet_far ? tree[a].parent : tree[a].far_ancestor;
        b = meet_far ? tree[b].parent : tree[b].far_ancestor;
    }
    return a;
}
