/* Copying and filling memory. */
#include "isel/legalise/access.h"
#include "isel/legalise/flow.h"
#include "isel/legalise/shorthand.h"
#include "isel/memory_types.h"

enum { MAX_UNROLLED = 16 };

typedef struct Transfer {
    Value to;
    Value source; /* a pointer, or the byte to fill with */
    Access access;
    Value backwards; /* whether the last unit must go first; without a type if never */
} Transfer;

/* The widest integer that the alignment allows, and that divides `multiple`. */
static const Type *unit_for(Isel *s, Access access, uint64_t multiple)
{
    uint32_t widest = s->vulkan ? 4 : (uint32_t)s->limb->size;
    return int_type(s, 8 * MIN(access_at(access, multiple).alignment, widest));
}

static Value fetch_unit(Isel *s, const Transfer *t, const Type *unit, Value index)
{
    if (t->source.type->kind == POINTER)
        return load(s, unit, add_index(s, t->source, index, unit->size, true),
                    access_at(t->access, unit->size));
    return MUL(resize(s, t->source, unit, ZEXT),
               integer_from_words(s, unit, nullptr, 0, UINT64_MAX / 0xFF));
}

static void put_unit(Isel *s, const Transfer *t, Value unit, Value index)
{
    store(s, add_index(s, t->to, index, unit.type->size, true), unit,
          access_at(t->access, unit.type->size));
}

/* All is read before any is written, so the two may overlap. */
static void transfer_unrolled(Isel *s, const Transfer *t, uint64_t from, uint64_t size)
{
    Value units[MAX_UNROLLED + 3];
    Value indices[LENGTH(units)];
    size_t count = 0;

    for (uint64_t at = from; at < size; at += units[count++].type->size) {
        uint64_t fitting = UINT64_C(1) << (63 - __builtin_clzll(size - at));
        const Type *unit = unit_for(s, t->access, at | fitting);
        indices[count] = integer(s, s->size_type, (int64_t)(at / unit->size));
        units[count] = fetch_unit(s, t, unit, indices[count]);
    }
    for (size_t i = 0; i < count; i++)
        put_unit(s, t, units[i], indices[i]);
}

static void transfer_in_loop(Isel *s, const Transfer *t, const Type *unit, Value count)
{
    Loop loop = begin_loop(s, VALUES(INT(count, 0)));
    Value index = loop.state[0];

    continue_while(s, &loop, ICMP(ULT, index, count));
    Value next = ADD(index, INT(index, 1));
    if (t->backwards.type)
        index = CHOOSE(t->backwards, SUB(count, next), index);
    put_unit(s, t, fetch_unit(s, t, unit, index), index);
    end_loop(s, &loop, VALUES(next));
}

static bool is_short(Isel *s, Value size, Access access)
{
    uint64_t bytes;
    return is_constant(s, size, &bytes) && bytes <= MAX_UNROLLED * unit_for(s, access, 0)->size;
}

static void transfer(Isel *s, const Transfer *t, Value size)
{
    uint64_t bytes = 1;
    bool known = is_constant(s, size, &bytes);

    if (s->vulkan && t->source.type->kind == POINTER && bytes)
        EMIT_VOID(s->b, SpvOpCopyMemorySized, t->to.id, t->source.id, size.id);
    if (is_short(s, size, t->access)) {
        transfer_unrolled(s, t, 0, bytes);
        return;
    }

    const Type *unit = unit_for(s, t->access, known && !t->backwards.type ? 0 : bytes);
    transfer_in_loop(s, t, unit, shift_right(s, size, (unsigned)__builtin_ctzll(unit->size)));
    if (known)
        transfer_unrolled(s, t, bytes - bytes % unit->size, bytes);
}

static Value as_size(Isel *s, Value size)
{
    return resize(s, size, s->vulkan ? s->i32 : s->size_type, ZEXT);
}

void copy_memory(Isel *s, Value to, Value from, Value size, Access access)
{
    Id pointee = pointee_of(s->pool, type_of_id(s->b, to.id));
    Word operands[5] = {written_pointer_to(s, to, pointee), from.id};
    uint64_t bytes = 0;

    size = as_size(s, size);
    if (s->vulkan || (is_constant(s, size, &bytes) && !bytes)) {
        transfer(s, &(Transfer){to, from, access}, size);
    } else if (bytes && plain_size_of(s->pool, pointee) == bytes &&
               pointee == pointee_of(s->pool, type_of_id(s->b, from.id)) &&
               opcode_of(definition_of(s->pool, pointee)) == SpvOpTypeArray) {
        emit_void(s->b, SpvOpCopyMemory, operands, 2 + memory_operands(access, operands + 2));
    } else {
        operands[2] = size.id;
        emit_void(s->b, SpvOpCopyMemorySized, operands, 3 + memory_operands(access, operands + 3));
    }
}

void move_memory(Isel *s, Value to, Value from, Value size, Access access)
{
    const Type *generic = pointer_type(s, SPACE_GENERIC);
    Transfer t = {to, from, access};
    bool either_generic =
        to.type->storage == generic->storage || from.type->storage == generic->storage;

    size = as_size(s, size);
    if (to.type->storage != from.type->storage && !either_generic) {
        copy_memory(s, to, from, size, access);
        return;
    }
    if (!is_short(s, size, access)) {
        if (either_generic && from.type->storage != SpvStorageClassUniformConstant) {
            to = legal(generic, cast_storage(s, to.id, generic->storage));
            from = legal(generic, cast_storage(s, from.id, generic->storage));
        }
        t.backwards = ICMP(UGT, to, from);
    }
    transfer(s, &t, size);
}

void fill_memory(Isel *s, Value to, Value byte, Value size, Access access)
{
    transfer(s, &(Transfer){to, byte, access}, as_size(s, size));
}

/* Handles have no bytes to clear. */
void clear_memory(Isel *s, Value to, const Type *type, uint64_t count, Access access)
{
    if (type->kind == HANDLE || type->holds_matrix)
        return;
    if (count == 1 && !is_aggregate(type))
        store(s, to, zero(s, type), access);
    else
        fill_memory(s, to, zero(s, int_type(s, 8)),
                    integer(s, s->size_type, (int64_t)(count * type->size)), access);
}
