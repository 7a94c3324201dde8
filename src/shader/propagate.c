/* Solves the graph of where pointers flow. Objects of a packed kind are united where they meet, so
 * a node changes at most once for each such kind and each of the kernel's resources. */
#include "shader/trace.h"

static uint32_t pack_of(Shader *s, uint32_t object)
{
    Object *objects = s->objects.at;

    while (objects[object].pack != object)
        object = objects[object].pack = objects[objects[object].pack].pack;
    return object;
}

static Word *set_of(const Shader *s, uint32_t node)
{
    return s->tracer->sets.at + (size_t)node * s->tracer->set_words;
}

static void enqueue(Shader *s, uint32_t node)
{
    if (!s->nodes.at[node].is_queued)
        PUSH(s->arena, &s->tracer->queue, node);
    s->nodes.at[node].is_queued = true;
}

static void add_target(Shader *s, uint32_t node, uint32_t index)
{
    const Object *object = &s->objects.at[index];

    if (object->kind >= PACKED_KINDS) {
        Word *word = set_of(s, node) + object->bit / 32;
        if (!(*word >> object->bit % 32 & 1))
            enqueue(s, node);
        *word |= 1U << object->bit % 32;
    } else if (s->nodes.at[node].packs[object->kind]) {
        uint32_t first = pack_of(s, s->nodes.at[node].packs[object->kind]);
        uint32_t second = pack_of(s, index);
        s->objects.at[MAX(first, second)].pack = MIN(first, second);
    } else {
        s->nodes.at[node].packs[object->kind] = index;
        enqueue(s, node);
    }
}

/* Appends to `targets`, with DEVICE_MEMORY and then NOWHERE last. */
static void list_targets(Shader *s, uint32_t node)
{
    const Word *set = set_of(s, node);

    for (ObjectKind kind = 0; kind < PACKED_KINDS; kind++)
        if (s->nodes.at[node].packs[kind])
            PUSH(s->arena, &s->targets, pack_of(s, s->nodes.at[node].packs[kind]));
    for (uint32_t i = s->tracer->set_words; i--;)
        for (Word bits = set[i], top; bits; bits ^= 1U << top) {
            top = 31 - (Word)__builtin_clz(bits);
            PUSH(s->arena, &s->targets, s->tracer->resources.at[32 * i + top]);
        }
}

static void propagate(Shader *s)
{
    Tracer *t = s->tracer;

    if (!t->queue.count)
        return;
    for (uint32_t i = 0; i < t->queue.count; i++) {
        uint32_t node = t->queue.at[i];
        s->nodes.at[node].is_queued = false;
        s->targets.count = 0;
        list_targets(s, node);
        for (uint32_t edge = s->nodes.at[node].first_edge; edge; edge = t->edges.at[edge].next)
            FOR_EACH (target, &s->targets)
                if (t->edges.at[edge].kinds >> s->objects.at[*target].kind & 1)
                    add_target(s, t->edges.at[edge].to, *target);
    }
    t->queue.count = s->targets.count = 0;
    for (uint32_t i = 0; i < s->nodes.count; i++) {
        Node *node = &s->nodes.at[i];
        node->first_target = s->targets.count;
        list_targets(s, i);
        node->needs_tag = s->targets.count - node->first_target > 1 || *set_of(s, i) & 3;
        s->targets.count -= *set_of(s, i) & 1;
        node->target_count = s->targets.count - node->first_target;
        for (uint32_t j = 0; j < node->target_count; j++) {
            merge_usage(&target_of(s, node, j)->usage, &node->usage);
            node->needs_tag |= is_descriptor_array(target_of(s, node, j));
        }
    }
}

/* ---- Pointers that cross to or from the host */

static bool is_host_memory(const Shader *s, const Object *object)
{
    return (object->kind == OBJECT_BUFFER || object->kind == OBJECT_BLOCK) &&
           object->resource != &s->interface->variables;
}

static bool any_target(const Shader *s, uint32_t node, bool (*test)(const Shader *, const Object *))
{
    for (uint32_t i = 0; i < s->nodes.at[node].target_count; i++)
        if (test(s, target_of(s, &s->nodes.at[node], i)))
            return true;
    return false;
}

static bool has_host_pointers(const Shader *s, const Object *object)
{
    return is_host_memory(s, object) && !(object->usage.flags & POINTER_WRITTEN);
}

static bool has_copied_words(const Shader *s, const Object *object)
{
    return is_host_memory(s, object) || object->usage.flags & COPIED_INTO;
}

static bool is_variables_buffer(const Shader *s, const Object *object)
{
    return object->resource == &s->interface->variables;
}

static bool may_be_in_buffer(const Shader *s, const Transfer *transfer)
{
    return !transfer->is_store && kinds_in_reach(s, transfer->type) >> OBJECT_BUFFER & 1;
}

/* Where the host does pass addresses, one may have been copied as an integer, which the graph
 * does not follow. Elsewhere this serves to refuse what could not work. */
static bool may_come_from_host(const Shader *s, const Transfer *transfer)
{
    uint32_t spaces = s->kernel->pointer_spaces;
    bool is_private = storage_of(s->pool, transfer->type) == SpvStorageClassFunction;

    if (is_private ? spaces >> SPACE_PRIVATE & 1 : spaces || s->target->device_addresses)
        return true;
    return any_target(s, transfer->address, has_host_pointers);
}

/* No pointer of the kernel's own became such bits, so they can only be the host's. */
static bool must_come_from_host(const Shader *s, const Transfer *transfer)
{
    return !s->nodes.at[transfer->value].target_count &&
           storage_of(s->pool, transfer->type) != SpvStorageClassFunction &&
           (!transfer->address || any_target(s, transfer->address, has_copied_words));
}

static void add_host_pointers(Shader *s, bool (*test)(const Shader *, const Transfer *))
{
    FOR_EACH (transfer, &s->tracer->transfers)
        if (may_be_in_buffer(s, transfer) && test(s, transfer))
            add_target(s, transfer->value, DEVICE_MEMORY);
}

/* A tag means nothing to another kernel, nor to this one with other arguments. */
static void check_lifetime(Shader *s, const Transfer *store)
{
    const Node *value = &s->nodes.at[store->value];

    if (!any_target(s, store->address, is_variables_buffer))
        return;
    s->line = store->line;
    for (uint32_t i = 0; i < value->target_count; i++) {
        const Object *object = target_of(s, value, i);
        if (is_host_memory(s, object))
            fail(here(s), "a program-scope variable keeps a pointer to an argument, whose binding "
                          "ends with the kernel; compile with --device-addresses");
        if (object->kind == OBJECT_CONSTANT && s->interface->kernels.count > 1)
            fail(here(s),
                 "a program-scope variable keeps a pointer to the constant '%s', which other "
                 "kernels cannot follow; make it a variable",
                 object->name);
    }
}

/* The first round keeps to pointers that are loaded as the type they were stored as. It shows what
 * the kernel means to do; the second adds all that it may do by reinterpreting bits. */
void solve_graph(Shader *s)
{
    Tracer *t = s->tracer;
    uint32_t reinterpretations = s->nodes.at[s->escaped].first_edge;

    t->set_words = (t->resources.count + 31) / 32;
    RESERVE(s->arena, &t->sets, (size_t)t->set_words * s->nodes.count);
    memset(t->sets.at, 0, sizeof(Word) * t->set_words * s->nodes.count);
    for (uint32_t i = 1; i < s->objects.count; i++)
        add_target(s, s->objects.at[i].node, i);
    s->nodes.at[s->escaped].first_edge = 0;
    propagate(s);
    FOR_EACH (transfer, &t->transfers)
        if (transfer->is_store)
            check_lifetime(s, transfer);
    s->line = NULL;

    s->nodes.at[s->escaped].first_edge = reinterpretations;
    if (reinterpretations)
        enqueue(s, s->escaped);
    add_host_pointers(s, may_come_from_host);
    propagate(s);
    add_host_pointers(s, must_come_from_host);
    propagate(s);
    for (uint32_t i = 0; i < s->objects.count; i++)
        s->objects.at[i].pack = pack_of(s, i);
}
