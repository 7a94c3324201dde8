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

static bool reads_host_memory(const Shader *s)
{
    bool is_shared = s->interface->kernels.count > 1;

    FOR_EACH (object, &s->objects)
        if (object->kind >= PACKED_KINDS && object->usage.flags & READ &&
            (is_shared || object->resource != &s->interface->variables))
            return true;
    return false;
}

static void add_host_pointers(Shader *s)
{
    bool has_arrivals = false;

    FOR_EACH (arrival, &s->tracer->arrivals)
        has_arrivals |= !arrival->holder || s->objects.at[arrival->holder].is_address_taken;
    if (!has_arrivals || !reads_host_memory(s))
        return;

    Origins *origins = find_origins(s);
    FOR_EACH (arrival, &s->tracer->arrivals)
        if (may_be_from_host(origins, arrival->function, arrival->value))
            add_target(s, arrival->function->nodes[arrival->value ^ LOCAL], DEVICE_MEMORY);
}

static bool reaches_variables(const Shader *s, const Node *address)
{
    for (uint32_t i = 0; i < address->target_count; i++)
        if (target_of(s, address, i)->resource == &s->interface->variables)
            return true;
    return false;
}

/* A tag means nothing to another kernel, nor to this one with other arguments. */
static void check_lifetime(Shader *s, const Store *store)
{
    const Node *value = &s->nodes.at[store->value];

    if (!reaches_variables(s, &s->nodes.at[store->address]))
        return;
    s->line = store->line;
    for (uint32_t i = 0; i < value->target_count; i++) {
        const Object *object = target_of(s, value, i);
        if (is_host_memory(s, object))
            fail(here(s), "a program-scope variable keeps a pointer to an argument, whose binding "
                          "ends with the kernel; compile with --device-addresses");
        if (object->kind == OBJECT_DEVICE_MEMORY && !s->target->device_addresses)
            fail(here(s), "a program-scope variable keeps a pointer that the host wrote, and bound "
                          "buffers have no addresses; compile with --device-addresses");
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
    add_host_pointers(s);
    propagate(s);
    FOR_EACH (store, &t->stores)
        check_lifetime(s, store);
    s->line = nullptr;

    s->nodes.at[s->escaped].first_edge = reinterpretations;
    if (reinterpretations)
        enqueue(s, s->escaped);
    propagate(s);
    for (uint32_t i = 0; i < s->objects.count; i++)
        s->objects.at[i].pack = pack_of(s, i);
}
