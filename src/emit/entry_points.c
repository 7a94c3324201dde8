#include "emit/entry_points.h"

void entry_points_init(EntryPoints *e, Arena *arena)
{
    *e = (EntryPoints){.arena = arena};
    PUSH(arena, &e->nodes, {});
    PUSH(arena, &e->uses, {});
}

uint32_t add_node(EntryPoints *e, Id id)
{
    map_put(e->arena, &e->node_of_id, id, e->nodes.count);
    PUSH(e->arena, &e->nodes, {.id = id, .storage = SpvStorageClassMax});
    return e->nodes.count - 1;
}

void add_use(EntryPoints *e, uint32_t user, uint32_t used)
{
    if (e->nodes.at[used].last_user == user)
        return;
    e->nodes.at[used].last_user = user;
    PUSH(e->arena, &e->uses, {used, e->nodes.at[user].first_use});
    e->nodes.at[user].first_use = e->uses.count - 1;
}

/* Before 1.4 an interface holds inputs and outputs only. */
static bool is_in_interface(SpvStorageClass storage, Version version)
{
    return version >= 14 ? storage != SpvStorageClassMax
                         : storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
}

static void add_modes(Arena *arena, Words *modes, uint32_t first, const Words *wanted, Id function)
{
    FOR_EACH_INSTRUCTION (mode, wanted->at, wanted->count) {
        bool known = false;
        FOR_EACH_INSTRUCTION (old, modes->at + first, modes->count - first)
            known |= old[0] == mode[0] &&
                     memcmp(old + 2, mode + 2, (length_of(mode) - 2) * sizeof(Word)) == 0;
        if (known)
            continue;
        append_words(arena, modes, mode, length_of(mode));
        modes->at[modes->count - length_of(mode) + 1] = function;
    }
}

void finish_entry_points(EntryPoints *e, Version version, Words *entry_points, Words *modes)
{
    Words operands = {};
    Words reached = {};
    uint32_t visit = 0;

    if (!e->declared.count)
        return;
    RESERVE(e->arena, modes, 1);
    FOR_EACH_INSTRUCTION (entry_point, e->declared.at, e->declared.count) {
        uint32_t first_mode = modes->count;

        operands.count = reached.count = 0;
        append_words(e->arena, &operands, entry_point + 1, length_of(entry_point) - 1);
        PUSH(e->arena, &reached, map_get(&e->node_of_id, entry_point[2]));
        e->nodes.at[reached.at[0]].visit = ++visit;
        for (uint32_t i = 0; i < reached.count; i++) {
            const Node *node = &e->nodes.at[reached.at[i]];
            if (is_in_interface(node->storage, version))
                PUSH(e->arena, &operands, node->id);
            if (node->modes.count)
                add_modes(e->arena, modes, first_mode, &node->modes, entry_point[2]);
            for (uint32_t use = node->first_use; use; use = e->uses.at[use].next) {
                Node *used = &e->nodes.at[e->uses.at[use].node];
                if (used->visit != visit)
                    PUSH(e->arena, &reached, e->uses.at[use].node);
                used->visit = visit;
            }
        }
        append_instruction(e->arena, entry_points, SpvOpEntryPoint, operands.at, operands.count);
    }
}
