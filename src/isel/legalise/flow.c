#include "isel/legalise/flow.h"

void emit_return(Isel *s, Value value)
{
    if (value.type->kind == VOID)
        emit_void(s->b, SpvOpReturn, nullptr, 0);
    else
        EMIT_VOID(s->b, SpvOpReturnValue, pack(s, value));
}

If begin_if(Isel *s, Value condition)
{
    If branching = {new_label(s->b)};
    Id then = new_label(s->b);

    branch(s->b, condition.id, then, branching.merge, then);
    return branching;
}

void end_if_with(Isel *s, If branching, Value *then, const Value *otherwise, size_t count)
{
    Builder *b = s->b;
    Id *ids = SCRATCH(s, Id, 2 * count);

    /* The other arm has a block of its own, to pack its values in. */
    Id after = new_label(b);
    for (size_t i = 0; i < count; i++)
        ids[i] = pack(s, then[i]);
    Id then_block = b->block;
    jump(b, after, branching.merge);
    for (size_t i = 0; i < count; i++)
        ids[count + i] = pack(s, otherwise[i]);
    jump(b, after, after);

    for (size_t i = 0; i < count; i++) {
        Phi phi = emit_phi(b, type_of_id(b, ids[i]), 2);
        add_incoming(b, &phi, ids[i], then_block);
        add_incoming(b, &phi, ids[count + i], branching.merge);
        ids[i] = phi.id;
    }
    for (size_t i = 0; i < count; i++)
        then[i] = unpack(s, then[i].type, ids[i]);
}

Value end_if(Isel *s, If branching, Value then, Value otherwise)
{
    if (then.type->kind == VOID)
        jump(s->b, branching.merge, branching.merge);
    else
        end_if_with(s, branching, &then, &otherwise, 1);
    return then;
}

Loop begin_loop(Isel *s, const Value *first, size_t count)
{
    Builder *b = s->b;
    Loop loop = {.header = new_label(b)};
    Id ids[LENGTH(loop.phis)];

    loop.exit = new_label(b);
    for (size_t i = 0; i < count; i++)
        ids[i] = pack(s, first[i]);

    Id origin = b->block;
    jump(b, loop.header, loop.header);
    for (size_t i = 0; i < count; i++) {
        loop.phis[i] = emit_phi(b, first[i].type->id, 2);
        add_incoming(b, &loop.phis[i], ids[i], origin);
    }
    for (size_t i = 0; i < count; i++)
        loop.state[i] = unpack(s, first[i].type, loop.phis[i].id);
    return loop;
}

void continue_while(Isel *s, const Loop *loop, Value condition)
{
    Id rest = new_label(s->b);
    branch(s->b, condition.id, rest, loop->exit, rest);
}

void end_loop(Isel *s, Loop *loop, const Value *next, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_incoming(s->b, &loop->phis[i], pack(s, next[i]), s->b->block);
    jump(s->b, loop->header, loop->exit);
}
