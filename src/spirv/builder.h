/* Writes one function at a time, and knows the type of every id. */
#pragma once

#include "spirv/pool.h"
#include "support/map.h"

typedef struct Builder {
    Pool *pool;
    Arena *arena;
    Words code;
    Words variables;     /* join the first block when the function ends */
    Words first_casts;   /* of parameters, variables and the pool's ids; these come next */
    Vec(Id) local_types; /* by local id */
    uint32_t variables_position, variable_count;
    Id block;                           /* the open block's label */
    Id parameters_end, entry_block_end; /* results below these are parameters, or in that block */
    Id block_start;                     /* results from this on are in the open block */
    Map pointer_casts;                  /* by pointer and type; type 0 marks a variable */
    /* In an initialiser there is no function, and values become OpSpecConstantOp. */
    bool in_initialiser;
} Builder;

void builder_init(Builder *b, Pool *pool);

static inline Id type_of_id(const Builder *b, Id id)
{
    return is_local(id) ? b->local_types.at[id ^ LOCAL] : b->pool->entries.at[id].type;
}

static inline Id new_local(Builder *b, Id type)
{
    PUSH(b->arena, &b->local_types, type);
    return LOCAL | (b->local_types.count - 1);
}

static inline Id new_label(Builder *b)
{
    return new_local(b, 0);
}

Id emit_spec_constant(Builder *b, SpvOp op, Id type, const Word *operands, size_t count);

static inline Id emit_value(Builder *b, SpvOp op, Id type, const Word *operands, size_t count)
{
    if (b->in_initialiser)
        return emit_spec_constant(b, op, type, operands, count);

    Id result = new_local(b, type);
    Word *instruction = append_blank(b->arena, &b->code, op, 3 + count);
    instruction[1] = type;
    instruction[2] = result;
    for (size_t i = 0; i < count; i++)
        instruction[3 + i] = operands[i];
    return result;
}

static inline void emit_void(Builder *b, SpvOp op, const Word *operands, size_t count)
{
    append_instruction(b->arena, &b->code, op, operands, count);
}

#define EMIT(b, op, type, ...) emit_value(b, op, type, WORDS(__VA_ARGS__))
#define EMIT_VOID(b, op, ...) emit_void(b, op, WORDS(__VA_ARGS__))
#define DECORATE(b, ...) EMIT_VOID(b, SpvOpDecorate, __VA_ARGS__)

Id emit_extended(Builder *b, ExtendedSet set, Word instruction, Id type, const Word *operands,
                 size_t count);
Id emit_call(Builder *b, Id function, const Id *arguments, size_t count);
/* A constant if all its members are. */
Id emit_composite(Builder *b, Id type, const Id *members, size_t count);
Id emit_extract(Builder *b, Id type, Id composite, uint32_t index);
Id emit_variable(Builder *b, Id pointee);
/* The same address as another pointer type of the same storage class. */
Id emit_pointer_cast(Builder *b, Id pointer, Id type);
void emit_name(Builder *b, Id id, const char *name);
void need_capability(Builder *b, SpvCapability capability);
void need_extension(Builder *b, Extension extension);
void need_version(Builder *b, Version version);

/* ---- Control flow */

void begin_block(Builder *b, Id label);
/* Each of these ends the open block and opens the block `next`. */
void jump(Builder *b, Id target, Id next);
void branch(Builder *b, Id condition, Id if_true, Id if_false, Id next);

/* A phi with room for its incoming values, which may come later. */
typedef struct Phi {
    Id id;
    uint32_t next_position;
} Phi;

Phi emit_phi(Builder *b, Id type, size_t predecessors);
void add_incoming(Builder *b, Phi *phi, Id value, Id block);

/* ---- Definitions */

/* Starts the definition of SELF. */
void begin_code(Builder *b);
void begin_function(Builder *b, Id function_type, SpvFunctionControlMask control);
Id parameter_id(uint32_t index);
Code end_code(Builder *b);
Code end_function(Builder *b);

/* A generated function, written once however often it is asked for:
 *
 *     Helper helper;
 *     if (begin_helper(b, &helper, type, "name", key, key_count)) {
 *         ...the body...
 *         end_helper(b, &helper);
 *     }
 *     emit_call(b, helper.id, ...);
 *
 * The type, name and key must determine the body. The key holds numbers, never ids. */
typedef struct Helper {
    Id id;
    Builder caller;
} Helper;

bool begin_helper(Builder *b, Helper *helper, Id function_type, const char *name, const Word *key,
                  size_t key_count);
void end_helper(Builder *b, Helper *helper);
