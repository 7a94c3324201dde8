/* Everything outside function bodies, interned by content: types, constants, strings, builtin
 * variables, and references to the program's symbols. Each thread has its own pool, and only the
 * entries that code refers to reach the module.
 *
 * An entry is a defining instruction, whose result is SELF, with whatever belongs to it: its
 * decorations and name, and OpCapability or OpExtension for needs that the grammar cannot see. */
#pragma once

#include "spirv/grammar.h"

/* An id is an index into the pool, or, with LOCAL set, belongs to the code that it stands in. */
constexpr Id LOCAL = 0x80000000U;
constexpr Id SELF = LOCAL;

static inline bool is_local(Id id)
{
    return id & LOCAL;
}

/* The definition of a function or variable. Decorations, names, entry points and execution modes
 * may stand anywhere in it: layout moves them to their sections. An execution mode of id 0 applies
 * to every entry point that reaches the code. */
typedef struct Code {
    const struct Pool *pool;
    const Word *words;
    uint32_t count, local_count;
} Code;

typedef struct Entry {
    const Word *words;
    const Code *body; /* of an OpHelper */
    uint32_t count;
    Id type;    /* the result type, or 0 */
    Id pointer; /* to this type: the last that was asked for */
} Entry;

typedef struct Pool {
    Arena *arena;
    Vec(Entry) entries;
    struct PoolSlot *table;
    uint32_t table_size;
    Words draft;
    uint32_t index;                 /* among the program's pools */
    Id u32_type, sets[SET_UNKNOWN]; /* once asked for */
    bool untyped_pointers;
} Pool;

void pool_init(Pool *pool, Arena *arena);
Id intern_words(Pool *pool, const Word *words, uint32_t count);

/* An entry of one instruction. */
Id intern_instruction(Pool *pool, SpvOp op, const Word *operands, size_t count);
#define INTERN(pool, op, ...) intern_instruction(pool, op, WORDS(__VA_ARGS__))

/* An entry of several: note `pool->draft.count`, add instructions, and intern from there.
 * Other entries may be made between one instruction and the next. */
#define DRAFT(pool, op, ...)                                                                       \
    append_instruction((pool)->arena, &(pool)->draft, op, WORDS(__VA_ARGS__))
Id intern_draft(Pool *pool, uint32_t start);

static inline const Word *definition_of(const Pool *pool, Id id)
{
    return pool->entries.at[id].words;
}

/* ---- Types */

Id void_type_id(Pool *pool);
Id bool_type_id(Pool *pool);
Id int_type_id(Pool *pool, unsigned bits);
Id float_type_id(Pool *pool, unsigned bits);
Id vector_type_id(Pool *pool, Id element, unsigned lanes); /* the element, for one lane */
Id array_type_id(Pool *pool, Id element, uint64_t count);
Id struct_type_id(Pool *pool, const Id *members, size_t count, bool packed);
Id pointer_type_id(Pool *pool, SpvStorageClass storage, Id pointee);
Id function_type_id(Pool *pool, Id result, const Id *parameters, size_t count);

static inline bool is_pointer_type(const Pool *pool, Id type)
{
    SpvOp op = opcode_of(definition_of(pool, type));
    return op == SpvOpTypePointer || op == SpvOpTypeUntypedPointerKHR;
}

static inline SpvStorageClass storage_of(const Pool *pool, Id pointer_type)
{
    return definition_of(pool, pointer_type)[2];
}

/* 0 for an untyped pointer. */
static inline Id pointee_of(const Pool *pool, Id pointer_type)
{
    const Word *type = definition_of(pool, pointer_type);
    return opcode_of(type) == SpvOpTypePointer ? type[3] : 0;
}

/* ---- Constants */

/* A bool, integer or float with these bits, or a vector of them. */
Id constant_id(Pool *pool, Id type, uint64_t bits);
Id u32_id(Pool *pool, uint32_t value);
Id null_id(Pool *pool, Id type);
Id undef_id(Pool *pool, Id type);
Id composite_id(Pool *pool, Id type, const Id *members, size_t count);
/* Whether the id is a scalar constant or a vector of one value, and if so its bits. */
bool constant_bits(const Pool *pool, Id id, uint64_t *bits);

Id string_id(Pool *pool, const char *text);
Id extended_set_id(Pool *pool, ExtendedSet set);
/* The set that an OpExtInst whose ids are this pool's belongs to. */
ExtendedSet extended_set_of(const Pool *pool, const Word *instruction);

/* Over the operands of an instruction whose ids are this pool's. */
static inline const Token *begin_walk(OperandWalk *walk, const Pool *pool, const Word *inst)
{
    const Token *token = find_instruction(opcode_of(inst));

    begin_operands(walk, inst, token);
    if (opcode_of(inst) == SpvOpExtInst)
        walk->set = extended_set_of(pool, inst);
    return token;
}
